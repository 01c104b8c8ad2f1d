"""Attaching the truth to photos, and rendering photos whose truth is known."""
