"""Completes another tool's model by registering the built-in head to it, or builds one from meshes."""
