"""The paper's experiments, from the window."""
