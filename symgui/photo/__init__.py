"""What is known of a photo before any fit: pixels, edges, anchors and the detector."""
