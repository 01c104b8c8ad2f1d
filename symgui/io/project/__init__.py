"""The project file, and its comparison with the photos on disk."""
