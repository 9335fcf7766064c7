"""Evidence for actions from video: the likely actors, their crops, and what those show."""
