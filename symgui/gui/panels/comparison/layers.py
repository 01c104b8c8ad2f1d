"""What can be drawn over the photo. Each layer is made off the GUI thread, and is then quick to paint."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import starmap

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from symgui.analysis.evidence import Evidence, Matches
from symgui.arrays import Array
from symgui.gui import theme
from symgui.gui.view3d.layers import RESIDUAL_RANGE
from symgui.gui.view3d.reconstruction import Frame
from symgui.gui.widgets.cover import COVER_COLOUR, paint_cover
from symgui.gui.widgets.photo_view import Overlay
from symgui.gui.widgets.strokes import draw_dots, draw_segments
from symgui.gui.widgets.viewport import Projection
from symgui.landmarks.schemes import OUTLINE
from symgui.mesh.lines import line_coverage
from symgui.mesh.topology import inner_edges
from symgui.model.morphable import MorphableModel, once_per_model

_ORANGE, _SKY, _GREEN, _YELLOW, _BLUE, _RED, _PINK, _WHITE = (
    "#e69f00",
    "#56b4e9",
    "#2cc79b",
    "#f0e442",
    "#2f7fff",
    "#ff5a1f",
    "#f28fc8",
    "#ffffff",
)
_TRUST_BANDS = {
    "hardly believed": (0.0, 0.25, _RED),
    "half believed": (0.25, 0.6, _YELLOW),
    "believed": (0.6, 1.01, _SKY),
}
_WIRE_OPACITY = 140
_NAMED_MISS = 5.0
"""Millimetres from which the anchor that is furthest from the face gets a label."""


@dataclass(frozen=True, eq=False)
class Moment:
    """What a layer is made from."""

    frame: Frame
    evidence: Evidence
    projection: Projection


@dataclass(frozen=True, eq=False)
class Layer:
    title: str
    description: str
    key: dict[str, str] | int
    """What each colour means, or the value at the top of the heat scale."""
    make: Callable[[Moment], Overlay]


def _dots(*sets: tuple[Array, str], size: float = 2) -> Overlay:
    def paint(painter: QPainter, projection: Projection) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for points, colour in sets:
            painter.setPen(QPen(QColor(colour), size))
            draw_dots(painter, projection.to_widget(points))

    return paint


def _image_edges(level: int, colour: str, moment: Moment) -> Overlay:
    return _dots((moment.evidence.image_edges[level], colour), size=1 + level / 2)


def _matches(matches: Matches, colour: str) -> Overlay:
    def paint(painter: QPainter, projection: Projection) -> None:
        landed = projection.to_widget(matches.landed)
        painter.setPen(QPen(QColor(_WHITE), 1))
        draw_segments(painter, landed, projection.to_widget(matches.targets))
        _dots((matches.landed, colour), size=3)(painter, projection)

    return paint


def _anchor_arrows(moment: Moment) -> Overlay:
    matches, names = moment.evidence.anchors, moment.evidence.anchor_names
    misses = np.linalg.norm(matches.targets - matches.landed, axis=1) / moment.frame.parameters.camera.scale
    # Anchors on the outline may lie anywhere along it, so their distance is no fault.
    worst = int(np.where([name in OUTLINE for name in names], 0, misses).argmax())
    label = f"{names[worst].replace('_', ' ')}: {misses[worst]:.0f} mm"

    def paint(painter: QPainter, projection: Projection) -> None:
        tails, tips = projection.to_widget(matches.landed), projection.to_widget(matches.targets)
        back = tails - tips
        back *= np.minimum(5 / np.maximum(np.linalg.norm(back, axis=1, keepdims=True), 1e-6), 0.6)
        aside = back[:, ::-1] * (0.55, -0.55)
        for colour, width in ((theme.RIM, 3), (QColor(_ORANGE), 1.4)):
            painter.setPen(QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            draw_segments(
                painter, np.tile(tips, (3, 1)), np.vstack([tails, tips + back + aside, tips + back - aside])
            )
        if misses[worst] >= _NAMED_MISS and names[worst] not in OUTLINE:
            _paint_label(painter, projection, QPointF(*tips[worst]), label)

    return paint


def _paint_label(painter: QPainter, projection: Projection, at: QPointF, text: str) -> None:
    plate = painter.fontMetrics().boundingRect(text).adjusted(-4, -1, 4, 1).toRectF()
    plate.moveCenter(at + QPointF(0, plate.height() + 2))
    plate.moveLeft(max(min(plate.left(), projection.size[0] - plate.width()), 0))
    painter.fillRect(plate, theme.RIM)
    painter.setPen(QColor(_WHITE))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def _robust_weights(moment: Moment) -> Overlay:
    samples, weights = moment.evidence.samples, moment.evidence.robust_weights
    bands = reversed(_TRUST_BANDS.values())
    return _dots(*((samples[(weights >= low) & (weights < high)], colour) for low, high, colour in bands))


def _heat(moment: Moment) -> Overlay:
    difference = moment.frame.difference

    def paint(painter: QPainter, projection: Projection) -> None:
        painter.setOpacity(0.65)
        difference.paint(painter, projection)

    return paint


@once_per_model
def _face_edges(model: MorphableModel) -> Array:
    return inner_edges(model.triangles[model.face_mask[model.triangles].all(axis=1)])


def _wireframe(moment: Moment) -> Overlay:
    """Thousands of lines are too many for the GUI thread, so they become a picture of the view."""
    scene, projection = moment.evidence.scene, moment.projection
    edges = _face_edges(scene.model)
    width, height = np.ceil(np.multiply(projection.size, projection.ratio)).astype(int).tolist()
    shown = edges.compress(scene.visible[edges[:, 0]] & scene.visible[edges[:, 1]], axis=0)
    covered = line_coverage(projection.to_widget(scene.pixels) * projection.ratio, shown, (width, height))
    ink, box = cv2.convertScaleAbs(covered, alpha=_WIRE_OPACITY), np.reshape(projection.box, (2, 2))

    def paint(painter: QPainter, now: Projection) -> None:
        white = cv2.merge(4 * [ink])
        image = QImage(white.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(QRectF(*starmap(QPointF, now.to_widget(box).tolist())), image)

    return paint


LAYERS = {
    "heat": Layer("Residual Heat Map", "How far the reconstruction is from the photo", RESIDUAL_RANGE, _heat),
    "visibility": Layer(
        "Visibility Map",
        "What is not this face's own skin, eyes or lips, and is left out. The brushes in Annotate correct it",
        {"left out": COVER_COLOUR},
        lambda moment: partial(paint_cover, moment.evidence.visibility),
    ),
    "wireframe": Layer("Wireframe", "The visible edges of the fitted mesh", {}, _wireframe),
    "samples": Layer(
        "Pixel Samples",
        "The points at which the pixel colour term compares the model with the photo",
        {"pixel samples": _WHITE},
        lambda moment: _dots((moment.evidence.samples, _WHITE)),
    ),
    "robust": Layer(
        "Robust Weights",
        "How far each pixel sample is believed, by the visibility map and by its error",
        {name: colour for name, (_, _, colour) in _TRUST_BANDS.items()},
        _robust_weights,
    ),
    "shadowed": Layer(
        "Shadowed Pixels",
        "The samples that the fitted directed light does not reach",
        {"shadowed": _BLUE},
        lambda moment: _dots((moment.evidence.shadowed, _BLUE), size=3),
    ),
    "clipped": Layer(
        "Clipped Pixels",
        "The samples whose pixel is saturated or black",
        {"clipped": _RED},
        lambda moment: _dots((moment.evidence.clipped, _RED), size=3),
    ),
    "highlights": Layer(
        "Highlights",
        "The points that the specular highlight term takes for highlights",
        {"highlights": _GREEN},
        lambda moment: _dots((moment.evidence.highlights, _GREEN), size=4),
    ),
    **{
        f"{scale}_edges": Layer(
            f"{scale.title()} Image Edges",
            f"The edges found in the photo at the {scale} scale",
            {f"{scale} edges": colour},
            partial(_image_edges, level, colour),
        )
        for level, (scale, colour) in enumerate((("fine", _WHITE), ("middle", _SKY), ("coarse", _YELLOW)))
    },
    "texture_matches": Layer(
        "Texture Edge Matches",
        "Points on the model's lids, lips and brows, each joined to the image edge that draws it",
        {"texture edges": _PINK},
        lambda moment: _matches(moment.evidence.texture_edges, _PINK),
    ),
    "contour_matches": Layer(
        "Contour Edge Matches",
        "Points on the model's silhouette, each joined to the image edge that draws it",
        {"contour edges": _GREEN},
        lambda moment: _matches(moment.evidence.contour_edges, _GREEN),
    ),
    "outline_matches": Layer(
        "Outline Matches",
        "On a turned face, points on the model's outline, each joined to where the background begins",
        {"outline": _GREEN},
        lambda moment: _matches(moment.evidence.outline, _GREEN),
    ),
    "anchors": Layer(
        "Anchor Residuals",
        "Arrows from the model's named points to their anchors. One that is far off is named",
        {"model to anchor": _ORANGE},
        _anchor_arrows,
    ),
}
"""In the order in which they are painted."""
