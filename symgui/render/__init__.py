"""From parameters to pixels. Each formula stands beside its derivative."""
