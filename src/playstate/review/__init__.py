"""`playstate review`: a local page on which a person corrects a match folder."""
