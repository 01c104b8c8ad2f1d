"""Finds faces and their landmarks offline, with MediaPipe's networks run by OpenCV."""
