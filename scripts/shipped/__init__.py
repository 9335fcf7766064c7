"""What `scripts/train_shipped_models` is made of: a recipe for each shipped model."""
