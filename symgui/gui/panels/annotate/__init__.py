"""Placing and correcting anchors: the canvas, the list and the guide face."""
