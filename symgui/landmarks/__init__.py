"""Anchors, their schemes, and the detector that proposes them."""
