"""The one trainer behind every network."""
