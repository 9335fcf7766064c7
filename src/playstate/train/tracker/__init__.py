"""Training the networks that find people, the ball and the pitch in a picture."""
