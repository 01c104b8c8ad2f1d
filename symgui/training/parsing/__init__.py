"""Trains the network of `hair.parsing`. It needs the `train` extra."""
