"""Levenberg-Marquardt. It knows vectors, not faces."""
