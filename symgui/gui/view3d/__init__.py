"""The 3D head: a widget that knows nothing of the open document, drawn with OpenGL or on the CPU."""
