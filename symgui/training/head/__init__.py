"""The built-in head before it has seen a photo: its mesh, and the ways in which it may vary."""
