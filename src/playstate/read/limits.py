"""What playstate reads at most. Each is far above a real match; docs/inputs.md states them."""

LARGEST_FILE_BYTES = 4 << 30
MOST_ROWS = 40_000_000
MOST_PERIODS = 12
LONGEST_PERIOD_S = 4 * 3600
MOST_PLAYERS = 200
# Frames times players: 3 hours at 50 Hz with 110 players.
MOST_POSITIONS = 60_000_000
LOWEST_RATE_HZ = 2
HIGHEST_RATE_HZ = 120
