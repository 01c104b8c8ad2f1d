"""One page about one fit: pictures, figures, stages and settings."""

from collections.abc import Iterator

import cv2
import numpy as np

from symgui.analysis.curves import cost_curve
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.io.export.page import Html, figure, page, table, tag
from symgui.io.export.picture_file import jpeg_address
from symgui.presentation.face import ExportedFace
from symgui.presentation.looks import BareSkin, Mask
from symgui.presentation.views import CloseUp, draw, portrait
from symgui.render.picture import LAYERS
from symgui.render.surface import Look, Surface
from symgui.runtime.progress import FractionDone
from symgui.terms.catalogue import term_title

_SIDE = 480
_PICTURE_COUNT = 8
_DIFFERENCE_GAIN = 4


def report_html(face: ExportedFace, report: FractionDone) -> str:
    figures = []
    for caption, pixels in _pictures(face):
        figures.append(figure(jpeg_address(pixels), caption))
        report(len(figures) / _PICTURE_COUNT)
    result = face.result
    warnings = [*(["The fit was stopped before its end."] if result.stopped else []), *face.assessment.doubts]
    return page(
        face.name,
        tag("p", "A 3D face, its skin and its light, fitted to this photo by symgui.", class_="muted"),
        *(tag("p", warning, class_="warning") for warning in warnings),
        tag("div", *figures, class_="pictures"),
        tag("h2", "Figures"),
        table(_figures(face)),
        tag("h2", "Stages"),
        tag(
            "div",
            *(_curve(result, index) for index in range(len(result.stages))),
            class_="pictures",
            style="--width: 12rem",
        ),
        table(
            _stages(result),
            ("Stage", "Iterations", "Cost", "Seconds", "Asymmetry", "Why it stopped", "Weights"),
        ),
    )


def plain_look(layer: str) -> Look:
    return lambda scene, seen: Surface(LAYERS[layer](scene))


def _pictures(face: ExportedFace) -> Iterator[tuple[str, Array]]:
    close_up, scene = CloseUp(face.scene, face.photo, _SIDE), face.scene
    camera = close_up.camera(face.parameters.camera)
    fitted = close_up.overlaid(scene, plain_look("lit"))
    yield "Photo", close_up.pixels
    yield "The fitted model, over the photo", fitted
    difference = cv2.convertScaleAbs(cv2.absdiff(fitted, close_up.pixels), alpha=_DIFFERENCE_GAIN)
    yield f"Difference, {_DIFFERENCE_GAIN} times as strong", difference
    yield "Shape", draw(scene, Mask(plain_look("clay")), camera)
    yield "Skin, without the light", draw(scene, Mask(BareSkin(face.texture)), camera)
    yield "Light, on plain skin", draw(scene, Mask(plain_look("shading")), camera)
    yield "From the front", portrait(face, _SIDE)
    yield "From the side", portrait(face, _SIDE, yaw=-55)


def _figures(face: ExportedFace) -> Iterator[tuple[str, str]]:
    assessment, result, parameters = face.assessment, face.result, face.parameters
    regions = ", ".join(f"{region} {l1:.1f}" for region, l1 in assessment.region_l1.items())
    yield "Mean difference from the photo (L1, 0 to 255)", f"{assessment.l1:.1f} ({regions})"
    visible = f"{assessment.l1_visible:.1f}, over {assessment.visible_fraction:.0%} of the face"
    yield "The same on visible skin", visible
    yield "Head turn", "yaw {:z.1f}°, pitch {:z.1f}°, roll {:z.1f}°".format(*parameters.camera.angles)
    yield "Light", "azimuth {:z.0f}°, elevation {:z.0f}°".format(*parameters.light.angles)
    yield "Uncertainty (90% radii)", str(face.uncertainty) or "not estimated"
    yield "Albedo asymmetry", f"{assessment.albedo_asymmetry:.3f} over {len(result.inputs.pairs)} pairs"
    yield "Photo", "{} x {} pixels, {} anchors".format(*face.photo.size, len(result.anchors))
    yield "Model", f"{result.model_name} ({result.model_digest[:12]})"
    yield "Recipe", result.recipe.name
    yield "Time to fit", f"{result.seconds:.2f} s"


def _stages(result: FitResult) -> Iterator[tuple[object, ...]]:
    for summary, stage in zip(result.stages, result.recipe.stages, strict=False):
        weights = ", ".join(f"{term_title(term)} {weight:g}" for term, weight in stage.active_weights.items())
        figures = f"{summary.cost:.4g}", f"{summary.seconds:.2f}", f"{summary.albedo_asymmetry:.3f}"
        yield summary.name, summary.iterations, *figures, summary.stop, weights


def _curve(result: FitResult, stage: int) -> Html:
    """The stage's total cost by iteration, on a logarithmic scale; one line for each region."""
    rows, costs, joined = cost_curve([step for step in result.history if step.stage == stage])
    name = result.stages[stage].name
    if not len(rows):
        return tag("figure", tag("figcaption", name))
    heights = np.log(costs / costs.min()) / max(np.log(costs.max() / costs.min()), 1e-9)
    points = np.column_stack([8 + 184 * rows / max(rows.max(), 1), 92 - 84 * heights])
    lines = (
        tag("polyline", points=" ".join(f"{value:.1f}" for value in run.ravel()))
        for run in np.split(points, np.flatnonzero(~joined)[:-1] + 1)
    )
    plot = tag(
        "svg",
        *lines,
        viewBox="0 0 200 100",
        fill="none",
        stroke="#0072b2",
        stroke_width=2,
        style="background: #8882",
    )
    return tag(
        "figure", plot, tag("figcaption", f"{name}: cost between {costs.max():.4g} and {costs.min():.4g}")
    )
