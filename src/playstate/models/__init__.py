"""Model files: what they hold, the ones that ship, and how their networks run."""
