"""Training, under the `train` extra. Nothing that analyses a match imports from here."""
