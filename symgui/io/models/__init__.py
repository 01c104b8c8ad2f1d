"""Morphable model files: one format a file."""
