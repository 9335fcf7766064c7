"""Actions as Ochin and others (2025) find them: a graph network, and video networks in `taad`."""
