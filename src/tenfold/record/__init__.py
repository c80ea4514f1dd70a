"""The files under `runs/`."""
