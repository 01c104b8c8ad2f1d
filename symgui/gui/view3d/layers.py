"""The ways to colour a fitted head."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from symgui.analysis.shape_score import Scan, scan_distances
from symgui.arrays import Array
from symgui.model.morphable import REGIONS
from symgui.photo.photo import Photo
from symgui.render.picture import LAYERS as PLAIN_LAYERS
from symgui.render.scene import Scene
from symgui.render.surface import Surface, clay_light, lit_hair, lit_texture

_REGION_COLOURS = ("#56b4e9", "#e69f00", "#cc79a7", "#b8b8b8")
_SIGHT_COLOURS = {"seen and lit": "#f0e442", "seen, in shadow": "#0072b2", "hidden": "#777777"}
_UNMEASURED = 0.42
RESIDUAL_RANGE = 60
_ASYMMETRY_RANGE = 30
_SCAN_RANGE_MM = 3
_KNOWN_RANGE = 0.8
HEAT = cv2.applyColorMap(np.arange(256, dtype=np.uint8), cv2.COLORMAP_VIRIDIS).reshape(256, 3)[:, ::-1]
"""(256, 3) uint8, from no difference to the largest shown."""


@dataclass(frozen=True, eq=False)
class Layered:
    """A `Look`: one of `LAYERS`, with what some of them need of the photo."""

    layer: str = "lit"
    texture: Array | None = None
    photo: Photo | None = None
    scan: Scan | None = None
    shape_known: Array | None = None

    def __call__(self, scene: Scene, seen: Scene) -> Surface:
        return LAYERS[self.layer].surface(self, scene, seen)


@dataclass(frozen=True, eq=False)
class Layer:
    title: str
    description: str
    surface: Callable[[Layered, Scene, Scene], Surface]
    key: dict[str, str] | int | str | None = None
    """What each colour means, or the value at the top of `HEAT`, in levels of 255 or with its unit."""


def clay(seen: Scene) -> Array:
    """(V, 3) colours that show the shape alone."""
    return clay_light(seen) * (0.9, 0.86, 0.82)


def _lit(look: Layered, scene: Scene, seen: Scene) -> Surface:
    if scene.parameters.light.is_untouched:
        return Surface(clay(seen))
    if look.texture is None:
        return Surface(scene.colours)
    skin = lit_texture(scene, look.texture, scene.illumination.irradiance, scene.illumination.highlight)
    return replace(skin, hair=lit_hair(scene.worn, scene.worn.irradiance) if scene.worn else None)


def _albedo(look: Layered, scene: Scene, seen: Scene) -> Surface:
    hair = Surface(0.0, scene.hair.texture) if scene.hair else None
    return Surface(scene.albedo if look.texture is None else 0.0, look.texture, hair=hair)


def _regions(look: Layered, scene: Scene, seen: Scene) -> Surface:
    return Surface(scene.model.regions @ _rgb(*_REGION_COLOURS) * clay_light(seen))


def _visibility(look: Layered, scene: Scene, seen: Scene) -> Surface:
    shadowed = (scene.lit < 0.5) | (scene.rotated_normals @ scene.parameters.light.direction <= 0)
    kinds = np.where(_in_photo(scene), shadowed, 2)
    return Surface(_rgb(*_SIGHT_COLOURS.values())[kinds] * clay_light(seen))


def _residual(look: Layered, scene: Scene, seen: Scene) -> Surface:
    differences, measured = np.zeros(scene.model.vertex_count), np.zeros(scene.model.vertex_count, bool)
    if look.photo is not None and look.photo.size == scene.parameters.camera.size:
        measured = _in_photo(scene) & scene.model.face_mask
        x, y = scene.pixels[measured].astype(int).T
        modelled = 255 * np.clip(scene.colours[measured], 0, 1)
        differences[measured] = np.abs(look.photo.pixels[y, x] - modelled).mean(axis=1)
    return _heat(differences / RESIDUAL_RANGE, measured, seen)


def _asymmetry(look: Layered, scene: Scene, seen: Scene) -> Surface:
    differences = 255 * np.abs(scene.albedo - scene.albedo[scene.model.mirror]).mean(axis=1)
    return _heat(differences / _ASYMMETRY_RANGE, scene.model.face_mask, seen)


def _known(look: Layered, scene: Scene, seen: Scene) -> Surface:
    if look.shape_known is None:
        return Surface(_UNMEASURED * clay(seen))
    colours = HEAT[np.clip(look.shape_known / _KNOWN_RANGE * 255, 0, 255).astype(int)] / 255
    # The whole head has a value, so without some shading it would have no form.
    return Surface(colours * (0.6 + 0.4 * clay_light(seen)) + 0.12 * clay_light(seen))


def _from_scan(look: Layered, scene: Scene, seen: Scene) -> Surface:
    distances = _distances(look.scan, scene) if look.scan else np.full(scene.model.vertex_count, np.nan)
    return _heat(np.nan_to_num(distances) / _SCAN_RANGE_MM, ~np.isnan(distances), seen)


@lru_cache(maxsize=1)
def _distances(scan: Scan, scene: Scene) -> Array:
    """Kept while the head is only turned."""
    return scan_distances(scan, scene.model, scene.vertices)


def _in_photo(scene: Scene) -> Array:
    (x, y), (width, height) = scene.pixels.T, scene.parameters.camera.size
    return scene.visible & (x >= 0) & (x < width) & (y >= 0) & (y < height)


def _heat(shares: Array, measured: Array, seen: Scene) -> Surface:
    colours = HEAT[np.clip(shares * 255, 0, 255).astype(int)] / 255
    # Measured colours are left unshaded, so that they can be read against the scale.
    return Surface(np.where(measured[:, None], colours, _UNMEASURED * clay_light(seen)))


def _rgb(*colours: str) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.float32) / 255


LAYERS = {
    "lit": Layer("Lit", "The skin under the fitted light", _lit),
    "albedo": Layer("Albedo", "The skin's own colour, without any light", _albedo),
    "shading": Layer(
        "Shading", "The fitted light on plain grey skin", lambda look, scene, seen: Surface(scene.shading)
    ),
    "clay": Layer("Clay", "The shape alone", lambda look, scene, seen: Surface(clay(seen))),
    "normals": Layer(
        "Normals",
        "Which way the surface faces in the photo: red is right, green is up, blue is towards the camera",
        lambda look, scene, seen: Surface(PLAIN_LAYERS["normals"](scene)),
    ),
    "regions": Layer(
        "Regions",
        "The four parts that the last stage fits each by itself",
        _regions,
        dict(zip(REGIONS, _REGION_COLOURS, strict=True)),
    ),
    "visibility": Layer("Visibility", "What the photo shows of the head", _visibility, _SIGHT_COLOURS),
    "residual": Layer("Residual", "How far the lit model is from the photo", _residual, RESIDUAL_RANGE),
    "asymmetry": Layer(
        "Left-right difference",
        "How far the fitted albedo is from its mirror image",
        _asymmetry,
        _ASYMMETRY_RANGE,
    ),
    "known": Layer(
        "Known shape",
        "Where the photos fix the shape (yellow), and where it is only the model's prior (purple)",
        _known,
        f"{_KNOWN_RANGE:.0%} known",
    ),
    "scan": Layer(
        "Distance to the scan",
        "How far the shape is from the photo's true scan",
        _from_scan,
        f"{_SCAN_RANGE_MM} mm",
    ),
}
