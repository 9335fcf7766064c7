"""Trains the default status model."""
