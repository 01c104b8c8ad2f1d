"""Seeing and editing anchors on any view of the photo, and the Anchors menu."""
