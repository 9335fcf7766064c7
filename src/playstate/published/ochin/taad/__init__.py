"""TAAD and TAAD + GNN, the video models of Ochin and others (2025). They run in PyTorch."""
