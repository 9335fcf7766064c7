"""TAAD and TAAD + GNN, the video models of Ochin and others (2025). They need PyTorch."""

METHODS = ("taad", "taad-gnn")
