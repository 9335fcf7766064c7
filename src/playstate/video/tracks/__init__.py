"""From what each frame shows to players and the ball on the pitch."""
