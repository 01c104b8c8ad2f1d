"""What is measured of a fit: errors, doubts, identity, and differences between runs."""
