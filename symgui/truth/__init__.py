"""Fits held against what is known: truth tables, scans, true errors and rendered test photos."""
