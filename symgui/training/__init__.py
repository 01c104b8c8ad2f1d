"""Builders of morphable models and of the detector's calibration."""
