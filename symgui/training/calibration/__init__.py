"""What the London photos teach the built-in head: its landmarks, mean, variances and albedo."""
