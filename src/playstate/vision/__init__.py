"""Video: its frames on the match's clock, the players in them, and what their crops show."""
