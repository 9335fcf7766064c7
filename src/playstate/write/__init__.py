"""From results to files: the tables of a match folder, and writing them safely."""
