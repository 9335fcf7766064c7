"""The one owner of a match folder: its layout, and how it is read, written and kept current."""
