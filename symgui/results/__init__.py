"""What is written of a fit: its folder, `fit.json`, exports and contact sheets."""
