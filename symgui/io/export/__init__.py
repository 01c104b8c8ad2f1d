"""Encoders of meshes, pictures and pages, and the table of exports."""
