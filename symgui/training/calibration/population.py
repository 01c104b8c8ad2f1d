"""How real faces differ from the mean: the factors' strengths and correlations, learnt from the templates.

A frontal template shows x and y. Depth follows through the factors, which tie it to what is seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.schemes import ALL_NAMES, WEBMORPH189
from symgui.training.calibration.front_view import POSE_DEVIATIONS, projection_slopes
from symgui.training.calibration.landmarks import ON_OUTLINE, outward_from_face
from symgui.training.calibration.marks import ON_FACE, mirror_marks, moved_like, named
from symgui.training.calibration.mean_shape import MeanShape
from symgui.training.head.mesh import HeadMesh
from symgui.training.head.variation import made_whole

OBSERVED = (
    np.isin(ALL_NAMES, WEBMORPH189) & (ON_FACE | named("ear_2", "ear_5")) & ~named("iris_top", "iris_bottom")
)
_UNSURE = named("cheekbone", "smile_line", "eye_hollow", "chin_cleft", "nose_side", "ear")
"""Points on no clear feature, which say little about where a given bit of skin is."""

_ROUNDS = 12
_STRENGTH_LIMITS = (0.1, 2.0)
_UNSEEN = ("scans", "deep", "relief")
"""The scans keep their strength, and so do groups that a frontal photo says too little about."""
_TRUST = 0.7
"""The share of the covariance that comes from the sample; the rest stays the factors' own."""


@dataclass(frozen=True, eq=False)
class Population:
    factors: Array
    """(C, 3, K) at their learnt strengths."""
    strengths: dict[str, float]
    covariance: Array
    """(K, K) of the factors' coefficients."""
    coefficients: Array
    poses: Array
    """Each person's likeliest coefficients (P, K), and their pose (P, 6) as a step from the mean's."""


def calibrate_population(
    mesh: HeadMesh, mean: MeanShape, groups: dict[str, Array], marks: Sequence[Array]
) -> Population:
    groups = {name: made_whole(mesh, factors) for name, factors in groups.items()}
    aligned = np.array([moved_like(one, one[OBSERVED], mean.marks[OBSERVED]) for one in marks])
    gaps = (np.vstack([aligned, mirror_marks(aligned)]) - mean.marks)[:, OBSERVED].reshape(2 * len(marks), -1)
    points = mean.landmarks.points[OBSERVED]
    by_point, by_pose = projection_slopes(mean.view.camera, points.of(mean.view.vertices))
    by_pose = (by_pose * POSE_DEVIATIONS).reshape(-1, 6)
    slopes = [
        (by_point @ mesh.refine(factors, points)).reshape(len(by_pose), -1) for factors in groups.values()
    ]
    limits = np.array([(1, 1) if name.endswith(_UNSEEN) else _STRENGTH_LIMITS for name in groups])
    strengths, total = _likeliest_strengths(
        gaps, [slope @ slope.T for slope in slopes], by_pose @ by_pose.T + _slack(mean), limits
    )

    by_shape = np.hstack([strength * slope for strength, slope in zip(strengths, slopes, strict=True)])
    factors = np.concatenate(
        [float(s) * group for s, group in zip(strengths, groups.values(), strict=True)], axis=2
    )
    gain = np.linalg.solve(total, np.hstack([by_shape, by_pose]))
    coefficients, poses = np.split(gaps @ gain, [-6], axis=1)
    learnt = coefficients.T @ coefficients / len(gaps) - by_shape.T @ gain[:, :-6]
    return Population(
        factors=factors,
        strengths=dict(zip(groups, strengths.tolist(), strict=True)),
        covariance=np.eye(len(learnt)) + _TRUST * learnt,
        coefficients=coefficients[: len(marks)],
        poses=poses[: len(marks)] * POSE_DEVIATIONS,
    )


def _slack(mean: MeanShape) -> Array:
    """The covariance of where a template's points may be, on a face whose shape is known."""
    blocks = np.where(_UNSURE, 1.5, 0.25)[:, None, None] ** 2 * np.eye(2)
    along = outward_from_face(mean.marks[ON_OUTLINE])[:, ::-1] * (1, -1)
    blocks[ON_OUTLINE] += 10**2 * along[:, :, None] * along[:, None]
    count = OBSERVED.sum()
    return np.einsum("nm,nab->namb", np.eye(count), blocks[OBSERVED]).reshape(2 * count, -1)


def _likeliest_strengths(
    gaps: Array, kernels: list[Array], fixed: Array, limits: Array
) -> tuple[Array, Array]:
    """Each kernel's strength, and the covariance of `gaps` (P, M) that they make with a learnt noise.

    This is the usual fixed-point iteration for the variance components of a Gaussian's likelihood.
    """
    scatter = gaps.T @ gaps / len(gaps)
    variances, noise = np.ones(len(kernels)), np.full(len(fixed), 0.3)
    for _ in range(_ROUNDS):
        total = fixed + np.diag(noise) + np.tensordot(variances, kernels, 1)
        precision = np.linalg.inv(total)
        seen = precision @ scatter @ precision
        ratios = np.tensordot(kernels, seen, 2) / np.tensordot(kernels, precision, 2)
        variances = np.clip(variances * ratios, *limits.T**2)
        noise = noise * np.diag(seen) / np.diag(precision)
    return np.sqrt(variances), fixed + np.diag(noise) + np.tensordot(variances, kernels, 1)
