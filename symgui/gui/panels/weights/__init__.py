"""The recipe, stage by stage."""
