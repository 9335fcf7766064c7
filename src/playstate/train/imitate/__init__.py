"""Makes more open play like that of given matches, by learning how their players move."""
