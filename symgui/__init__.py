"""Turn one photo into a 3D face, its skin colour and its light."""

__version__ = "0.1.0"
