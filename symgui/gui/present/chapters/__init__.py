"""The pages of the presentation, one a file."""
