"""Recipes, the five-stage pipeline, and what is made of its result."""
