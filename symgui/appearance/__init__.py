"""The photo's own albedo, its texture, and relighting."""
