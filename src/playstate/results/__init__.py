"""From what the stages found to the tables and the summary that users read."""
