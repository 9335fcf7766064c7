"""What every stage shares: `Match`, football's words and rules, the tables and the lattice."""
