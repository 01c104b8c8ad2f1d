"""The open project and all work on it, with no widgets."""
