"""One head from a video: following a face, choosing its best frames, and fitting them together."""
