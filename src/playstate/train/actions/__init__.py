"""Trains the default action model."""
