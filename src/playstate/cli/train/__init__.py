"""`playstate train`."""
