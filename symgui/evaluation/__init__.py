"""Fits under several settings, compared: of one face, of a set of photos, and in the paper's experiments."""
