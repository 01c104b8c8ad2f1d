"""The paper's experiments, and the other measurements of accuracy."""
