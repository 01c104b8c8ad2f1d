"""Choosing, installing and checking face models."""
