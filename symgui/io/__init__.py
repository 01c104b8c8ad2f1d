"""Readers and writers, one format to a file."""
