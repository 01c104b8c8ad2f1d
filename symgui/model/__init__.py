"""The morphable model: PCA, topology, mirror map, regions and named points."""
