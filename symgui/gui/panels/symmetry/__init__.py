"""The symmetric pairs of Eq. 8: their table, and the tools that pick them on the 3D face and on the photo."""
