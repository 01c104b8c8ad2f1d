"""Trains the network of `visibility.segmentation`. It needs the `train` extra."""
