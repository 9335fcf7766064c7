"""Trains a refiner for one detector."""
