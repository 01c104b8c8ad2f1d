"""Kept runs, their comparison, and experiments that make several."""
