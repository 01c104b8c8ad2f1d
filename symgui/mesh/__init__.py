"""Geometry on any triangle mesh: topology, sampling, closest points and rasterisation."""
