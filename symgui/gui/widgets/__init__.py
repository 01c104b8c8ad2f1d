"""Widgets that draw, and know nothing of the open document."""
