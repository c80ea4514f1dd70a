"""Scheduling, and the processes that do the work."""
