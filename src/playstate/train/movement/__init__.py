"""What the networks that read players' movement share: features, layers, windows and fitting."""
