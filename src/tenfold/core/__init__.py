"""Packed graphs, tasks, folds, trials, metrics, seeds and errors. NumPy only."""
