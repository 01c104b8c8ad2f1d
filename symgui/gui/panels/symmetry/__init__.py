"""The symmetric pairs of Eq. 8: their table and their presets."""
