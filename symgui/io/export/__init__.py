"""What a fit can be taken home as, one format a file. Start from `kinds`."""
