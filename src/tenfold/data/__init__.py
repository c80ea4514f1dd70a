"""Readers, features, fold files and downloads."""
