"""The mathematics: one paper per file, with no config, device or training loop."""
