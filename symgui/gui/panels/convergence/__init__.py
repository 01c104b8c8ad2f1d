"""Cost curves, the timeline, and the controls that pause, step and rerun a fit."""
