"""Providers' own files, recognised from their content."""
