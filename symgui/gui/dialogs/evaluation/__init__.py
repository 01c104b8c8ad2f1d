"""Comparing fits in the window: two side by side, on a set of photos, and in the paper's experiments."""
