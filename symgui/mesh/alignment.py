"""Procrustes alignment by a similarity, in any number of dimensions."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array


@dataclass(frozen=True, eq=False)
class Similarity:
    scale: float
    rotation: Array
    shift: Array

    def apply(self, points: Array) -> Array:
        return (points @ (self.scale * self.rotation.T) + self.shift).astype(np.float32)

    def then(self, later: "Similarity") -> "Similarity":
        shift = later.scale * later.rotation @ self.shift + later.shift
        return Similarity(later.scale * self.scale, later.rotation @ self.rotation, shift)

    def inverse(self) -> "Similarity":
        return Similarity(1 / self.scale, self.rotation.T, -self.rotation.T @ self.shift / self.scale)


def align(points: Array, onto: Array, least_squares: bool = False) -> Similarity:
    """The similarity that brings `points` (n, d) onto their partners, by Kabsch's rotation.

    The scale is the ratio of their spreads, since that of `least_squares` shrinks as ICP repeats it.
    """
    start, end = points.mean(axis=0, dtype=float), onto.mean(axis=0, dtype=float)
    source, target = points - start, onto - end
    left, _, right = np.linalg.svd(target.T @ source)
    left[:, -1] *= np.linalg.det(left @ right)  # Never a reflection.
    rotation, spread = left @ right, np.sum(source**2)
    scale = (
        np.sum(target @ rotation * source) / spread if least_squares else np.sqrt(np.sum(target**2) / spread)
    )
    return Similarity(float(scale), rotation, end - scale * rotation @ start)
