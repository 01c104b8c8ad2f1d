"""Photos of random faces of a model, with the truth about them."""

from dataclasses import dataclass, replace

import numpy as np

from symgui.annotation.landmark_fit import anchors_on_mesh
from symgui.landmarks.anchors import anchors_from_points
from symgui.landmarks.schemes import IBUG68
from symgui.photo.photo import Photo
from symgui.render.camera import Camera, degrees_turned
from symgui.render.colour import DISPLAY_GAMMA, ColourTransform
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.picture import render
from symgui.render.scene import Scene


@dataclass
class Rendered:
    photo: Photo
    anchors: dict
    truth: Parameters


def rendered_face(model, seed=0, angles=None, light=None, size=(400, 400), plain=False):
    """Yaw to 30 degrees and light to 70, unless given. A `plain` one is imaged as in the paper."""
    rng = np.random.default_rng(seed)
    drawn_angles, drawn_light = rng.uniform(-1, 1, 3) * (30, 12, 12), rng.uniform((-70, -15), (70, 35))
    camera = Camera.framing(model.shape.mean, size, drawn_angles if angles is None else angles, fill=0.95)
    gamma = 1.0 if plain else DISPLAY_GAMMA
    truth = replace(
        Parameters.mean(model, camera),
        light=Light(
            np.array(drawn_light if light is None else light, float),
            ambient=np.full(3, rng.uniform(0.15, 0.35)),
            directed=np.full(3, rng.uniform(0.7, 0.9)),
            shadows=not plain,
        ),
        colour=ColourTransform(gamma=gamma, albedo_gamma=gamma),
    ).with_blocks(
        {"shape": rng.normal(size=model.shape.count), "albedo": rng.normal(size=model.albedo.count)}
    )
    picture = render(model, truth, whole_head=True)
    pixels = np.where(picture[..., 3:] > 0, picture[..., :3], np.uint8(110))
    return Rendered(Photo(pixels), anchors_from_points(IBUG68, locate_anchors(model, truth, IBUG68)), truth)


def pose_error(found, truth):
    return degrees_turned(found, truth.angles)


def locate_anchors(model, parameters, names):
    return parameters.camera.project(anchors_on_mesh(Scene(model, parameters), names))
