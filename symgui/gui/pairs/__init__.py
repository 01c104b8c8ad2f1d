"""Seeing and picking the symmetric pairs on any view of the face."""
