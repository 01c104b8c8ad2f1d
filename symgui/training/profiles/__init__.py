"""Trains the profile network, `resources/profile.onnx`. `docs/detector.md` has the commands."""
