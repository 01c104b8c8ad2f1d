"""Threads, worker processes and compiled kernels. It knows nothing of faces."""
