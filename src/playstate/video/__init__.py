"""Match video: its frames, and what they show."""
