"""Where anchors lie on a posed face. Those on the occluding contour slide as the head turns."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import lengths, unit
from symgui.model.morphable import REGIONS, MorphableModel, Part, once_per_model
from symgui.model.normals import mean_normals

_CHEEK_STOPS, _JAW_STOPS = 14, 3
_STOPS = _CHEEK_STOPS + _JAW_STOPS
"""Places that a sliding anchor may take: forwards on the far side of a turned face, back on the near side."""
_JAW_DEPTH, _JAW_CURVE = 1.05, 1.45
"""Seen from below, the jaw is a power curve from the chin. At the ears it is this many half widths deep."""
_SLIDE = 45.0
_LANE = 2.0
"""Millimetres: how far forward an anchor may slide, and how far it may stray sideways as it does."""


class AnchorSites:
    """Where the named anchors may lie. `points` holds each one's home, then the sliding ones' stops."""

    def __init__(
        self,
        model: MorphableModel,
        names: Sequence[str],
        own_points: Mapping[str, int],
        outline: Collection[str],
    ) -> None:
        index = {name: i for i, name in enumerate(model.anchor_names)}
        homes = model.anchors[[0 if name in own_points else index[name] for name in names]]
        for i, name in enumerate(names):
            if name in own_points:
                homes.corners[i], homes.weights[i] = own_points[name], (1, 0, 0)
        self.count = len(names)
        self.sliding = np.flatnonzero([name in outline and name not in own_points for name in names])
        lanes = [_lane(model, index[names[i]]) for i in self.sliding.tolist()]
        self._outward = np.array([outward for outward, _ in lanes]).reshape(-1, 3)
        self.points = SurfacePoints.joined([homes, *(stops for _, stops in lanes)])
        others = self.count + np.arange(len(lanes) * _STOPS).reshape(-1, _STOPS)
        self._choices = np.column_stack([self.sliding, others])

    def choose(self, pixels: Array, rotation: Array) -> tuple[Array, Array]:
        """From where `points` land: each anchor's row, and the sliding ones' outward directions (n, 2)."""
        # Only the roll turns these. From the side, a direction across the head would shrink to nothing.
        x, y = unit(rotation[None, :2, 1])[0]
        outward = self._outward[:, :2] @ np.array([[y, x], [x, -y]])
        protrusion = np.einsum("ncd,nd->nc", pixels[self._choices], outward)
        rows = np.arange(self.count)
        rows[self.sliding] = self._choices[np.arange(len(protrusion)), protrusion.argmax(axis=1)]
        return rows, outward


@once_per_model
def _lane(model: MorphableModel, anchor: int) -> tuple[Array, SurfacePoints]:
    """The outline's direction at an anchor, and stops on the skin from there to the cheek and to the jaw."""
    home = model.anchors[[anchor]]
    start = home.of(model.shape.mean)[0]
    middle = model.shape.mean[model.face_mask].mean(axis=0)
    outward = unit((unit((start - middle) * (1, 0.6, 0)) + home.of(mean_normals(model))[0]) * (1, 1, 0))
    cheeks, places = _cheek_vertices(model)
    offsets = (places - start[:, None]).T
    inward, forward = -offsets @ outward, offsets[:, 2]
    astray = np.abs(offsets @ (outward[1], -outward[0], 0))
    near = (
        (astray < _LANE)
        & (forward > 0)
        & (inward < 0.7 * _SLIDE)
        & (np.hypot(inward, forward) < 1.6 * _SLIDE)
    )
    jaw = _towards_jaw(model, start)
    if not near.any():
        return outward, SurfacePoints.joined([home[[0] * _CHEEK_STOPS], jaw])
    # From each direction that the camera may take, the vertex that stands out furthest.
    yaws = np.radians(np.linspace(0, 65, _CHEEK_STOPS))[:, None]
    protrusion = forward[near] * np.sin(yaws) - inward[near] * np.cos(yaws) - 0.3 * astray[near]
    return outward, SurfacePoints.joined(
        [SurfacePoints.at_vertices(cheeks[near][protrusion.argmax(axis=1)]), jaw]
    )


def _towards_jaw(model: MorphableModel, start: Array) -> SurfacePoints:
    """Stops from a point of the front view's outline, which crosses the cheek, back to the jaw's edge."""
    chin, temple = model.anchor_points(("chin", "left_jaw_1")).of(model.shape.mean)
    half_width = temple[0] - chin[0]
    depth = chin[2] - _JAW_DEPTH * half_width * (abs(start[0] - chin[0]) / half_width) ** _JAW_CURVE
    way = np.linspace(start, (*start[:2], min(depth, start[2])), _JAW_STOPS + 1)[1:]
    # The head narrows behind the cheek, so a gap across it counts for little.
    skin, places = _cheek_vertices(model)
    across, up, out = np.moveaxis(places - way[..., None], 1, 0)
    nearest = np.zeros(model.vertex_count, bool)
    nearest[skin[((across / 2) ** 2 + up**2 + out**2).argmin(axis=1)]] = True
    # Each stop blends the corners of one triangle, so that it lies on the mesh.
    around = model.triangles[np.flatnonzero(nearest.take(model.triangles)) // 3]
    gaps = lengths((model.shape.mean[around] - way[:, None, None]) * (0.5, 1, 1))
    weights = 1 / (gaps + 0.1) ** 2
    best = weights.sum(axis=2).argmax(axis=1)
    weights = weights[np.arange(len(way)), best]
    return SurfacePoints(around[best], weights / weights.sum(axis=1, keepdims=True))


@once_per_model
def _cheek_vertices(model: MorphableModel) -> tuple[Array, Array]:
    """With their places (3, n), since numpy is several times quicker along long rows."""
    chosen = np.flatnonzero((model.parts == Part.SKIN) & (model.regions[:, REGIONS.index("nose")] < 0.3))
    return chosen, np.ascontiguousarray(model.shape.mean[chosen].T)
