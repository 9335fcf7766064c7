"""The two methods' names, as model cards hold them."""

METHODS = TAAD, TAAD_GNN = ("taad", "taad-gnn")
