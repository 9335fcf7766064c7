"""Trains the default video model."""
