"""Finding people and the ball in a picture."""
