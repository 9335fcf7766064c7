"""A match's results in other tools' formats: a module for each, whose `write` gives the bytes."""
