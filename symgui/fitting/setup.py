"""From a request to what its stages work on."""

import math
from dataclasses import replace

import numpy as np

from symgui.errors import InputError
from symgui.fitting.inputs import FitInputs
from symgui.fitting.recipe import Options, Stage
from symgui.fitting.request import FitRequest
from symgui.fitting.start import first_camera, usable_anchors
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.detector.crops import RotatedBox
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.photo.pyramid import face_pyramid
from symgui.render.colour import DISPLAY_GAMMA
from symgui.render.parameters import BLOCKS, Parameters
from symgui.render.scene import Scene
from symgui.terms.catalogue import TERMS
from symgui.terms.observations import Observations
from symgui.terms.space import ParameterLayout
from symgui.visibility.map import EVERYTHING, VisibilityMap
from symgui.visibility.segmentation import head_box, segment


def observe(request: FitRequest) -> tuple[Observations, Parameters]:
    """What the terms need of the photo, and the parameters that the first stage starts from."""
    model, photo, inputs = request.model, request.photo, request.inputs
    pairs, options = inputs.pairs, inputs.recipe.options
    anchors = usable_anchors(model, inputs.anchors, inputs.own_points)
    points = anchor_points(anchors)
    if not ((points >= 0) & (points <= photo.size)).all(axis=1).any():
        width, height = photo.size
        raise InputError(f"the anchors all lie outside the photo, which is {width} x {height} pixels")
    if not all(0 <= vertex < model.vertex_count for vertex in pairs.left + pairs.right):
        raise InputError(f"the symmetric pairs name vertices that {model.name} lacks")

    camera = first_camera(model, anchors, inputs.own_points, photo.size, photo.focal)
    middle, above = camera.project(
        model.shape.mean[model.face_mask].mean(axis=0) + np.array([(0, 0, 0), (0, 1, 0)])
    )
    scale = float(np.linalg.norm(above - middle))
    observed = Observations(
        anchors=anchors,
        scale=scale,
        own_points=inputs.own_points,
        pyramid=face_pyramid(photo, middle, scale),
        pairs=pairs,
        visibility=_visibility(photo, head_box(model, camera), inputs, options.visibility),
        focal=photo.focal,
        losses={TERMS[name]: loss for name, loss in inputs.recipe.losses.items() if name in TERMS},
        clipping=options.clipping,
        detector_noise=options.detector_noise,
        blur=options.blur,
    )
    start = with_options(Parameters.mean(model, camera), options)
    return observed, start.with_blocks({"contrast": np.zeros(1)}) if observed.grey else start


def fitted_visibility(scene: Scene, photo: Photo, inputs: FitInputs) -> VisibilityMap:
    """The map that a fit with these inputs starts from, with the evidence of its `scene`."""
    return first_visibility(scene.model, photo, inputs).given_fit(scene, photo)


def first_visibility(
    model: MorphableModel, photo: Photo, inputs: FitInputs, segmented: bool = True
) -> VisibilityMap:
    """What is known before any fit. Unless `segmented`, that is only the brush's strokes."""
    anchors = usable_anchors(model, inputs.anchors, inputs.own_points)
    camera = first_camera(model, anchors, inputs.own_points, photo.size, photo.focal)
    return _visibility(photo, head_box(model, camera), inputs, segmented)


def _visibility(photo: Photo, box: RotatedBox, inputs: FitInputs, segmented: bool) -> VisibilityMap:
    log_odds = segment(photo, box) if segmented else EVERYTHING.log_odds
    return VisibilityMap(box, log_odds, inputs.excluded, inputs.included)


def with_options(parameters: Parameters, options: Options) -> Parameters:
    """The same, imaged as `options` say."""
    gamma = DISPLAY_GAMMA if options.linear_light else 1.0
    if parameters.colour.albedo_gamma != gamma:
        parameters = replace(parameters, colour=replace(parameters.colour, gamma=gamma, albedo_gamma=gamma))
    return replace(parameters, light=replace(parameters.light, shadows=options.cast_shadows))


def stage_space(scene: Scene, stage: Stage, region: int | None = None) -> ParameterLayout:
    """The stage's unknowns. Small blocks lie together, and the person's come last, as the solver needs."""
    fractions = {"expression": 1.0, "shape": stage.shape_fraction, "albedo": stage.albedo_fraction}
    blocks = [block for block in BLOCKS if block not in fractions] + list(fractions)
    free = {
        block: math.ceil(round(len(scene.parameters.block(block)) * fractions.get(block, 1.0), 6))
        for block in blocks
        if block in stage.free
    }
    return ParameterLayout(scene, free, region)
