"""The published methods: each paper's features, model and training, together."""
