"""The default networks. Their features are part of the graph, so a model file stands alone."""
