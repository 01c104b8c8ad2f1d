"""Assisted editing of anchors: the mesh that follows them, and checks on them."""
