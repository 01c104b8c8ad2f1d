"""Bytes to values and back, one format to a file."""
