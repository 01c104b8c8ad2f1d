"""Decodes photos to upright 8-bit sRGB."""
