"""Photos of random faces of a model, with the truth about each."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from symgui.annotation.landmark_fit import anchors_on_mesh, out_of_sight
from symgui.arrays import Array
from symgui.io.export.picture_file import png_bytes
from symgui.io.export.ply import ply_bytes
from symgui.io.landmarks.formats import FORMATS
from symgui.io.landmarks.sheet import Sheet
from symgui.io.output import Output
from symgui.io.spreadsheet import csv_text
from symgui.landmarks.anchors import Anchor, Anchors
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel
from symgui.model_store.library import load_model
from symgui.render.camera import Camera
from symgui.render.colour import DISPLAY_GAMMA, ColourTransform, decode
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.picture import render
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.runtime.progress import Report, unreported
from symgui.truth.rendered_set import ANGLE_LIMITS, RenderedSet
from symgui.truth.table import LIGHT, POSE, TABLE_NAME

_SIDE = 512
_SUPERSAMPLING = 2
_AMBIENT = (0.1, 0.35)
"""The ambient light's share of the whole."""
_LANDMARKS_NAME = "true-landmarks.csv"


def render_test_photos(
    out: str | Path,
    wanted: RenderedSet | None = None,
    model: str | Path | MorphableModel | None = None,
    *,
    replace: bool = False,
    on_progress: Report = unreported,
) -> list[Path]:
    """Write the photos, each person's mesh and a `truth.csv` into the folder `out`, and return the photos."""
    out, wanted = Path(out), wanted or RenderedSet()
    model = model if isinstance(model, MorphableModel) else load_model(model)
    people = [f"person-{number:03}" for number in range(1, wanted.people + 1)]
    names = {
        person: [f"{person}_{shot}.png" for shot in range(1, wanted.photos_each + 1)] for person in people
    }
    photos = [out / name for person in people for name in names[person]]
    others = [out / name for name in (*(f"{person}.ply" for person in people), _LANDMARKS_NAME, TABLE_NAME)]
    output = Output((*photos, *others), f"{model.digest} {wanted}", replace=replace)
    output.check()

    files: dict[Path, bytes | str] = {}
    rows: list[list[object]] = [["photo", "person", *LIGHT, *POSE, "landmarks", "scan"]]
    sheets: list[Sheet] = []
    with one_core():
        for number, person in enumerate(people):
            for name, parameters in zip(names[person], _shots(model, wanted, number), strict=True):
                on_progress("Rendering", len(sheets) / len(photos))
                files[out / name], scene = png_bytes(photograph(model, parameters)), Scene(model, parameters)
                sheets.append(Sheet(Path(name), [_landmarks(scene)]))
                angles = [*parameters.light.angles.tolist(), *parameters.camera.angles.tolist()]
                rows.append([name, person, *angles, _LANDMARKS_NAME, f"{person}.ply"])
            files[out / f"{person}.ply"] = ply_bytes(scene.vertices, model.triangles, scene.albedo)
    output.write(
        {**files, out / _LANDMARKS_NAME: FORMATS["csv"].write(sheets), out / TABLE_NAME: csv_text(rows)}
    )
    return photos


def _shots(model: MorphableModel, wanted: RenderedSet, person: int) -> Iterator[Parameters]:
    """Each person has a stream of their own, so a larger set begins with the smaller one."""
    rng = np.random.default_rng([wanted.seed, person])
    face = {name: wanted.spread * rng.normal(size=getattr(model, name).count) for name in ("shape", "albedo")}
    for _ in range(wanted.photos_each):
        yaw, pitch, roll, *light = (round(rng.uniform(*getattr(wanted, name)), 1) for name in ANGLE_LIMITS)
        yield in_studio(model, face, (yaw, pitch, roll), np.array(light), rng.uniform(*_AMBIENT), _SIDE)


def _landmarks(scene: Scene) -> Anchors:
    places = anchors_on_mesh(scene, IBUG68)
    seen = zip(
        IBUG68, scene.parameters.camera.project(places).tolist(), out_of_sight(scene, places), strict=True
    )
    return {name: Anchor(x, y, hidden=bool(hidden)) for name, (x, y), hidden in seen}


def in_studio(
    model: MorphableModel, face: Mapping[str, Array], turn: tuple[float, float, float], light: Array,
    ambient: float, side: int,
) -> Parameters:  # fmt: skip
    """The `face`'s blocks in a square picture, under one lamp and an `ambient` share of soft light."""
    camera = Camera.framing(model.shape.mean[model.face_mask], (side, side), turn, fill=0.6)
    # Framed low, so that the scalp is in the picture and the neck's cut end is not.
    camera = camera.zoomed(1, (0, -0.15 * side), camera.size)
    # Exposed for the average skin, but never so that this one burns out.
    brightest = np.percentile(model.albedo.sample(face["albedo"])[model.face_mask].max(axis=1), 90)
    exposure = min(
        0.42 / decode(model.albedo.mean[model.face_mask].mean(), DISPLAY_GAMMA),
        0.85 / decode(brightest, DISPLAY_GAMMA),
    )
    return replace(
        Parameters.mean(model, camera),
        light=Light(
            light, np.full(3, ambient * exposure), np.full(3, (1 - ambient) * exposure), shadows=True
        ),
        colour=ColourTransform(gamma=DISPLAY_GAMMA, albedo_gamma=DISPLAY_GAMMA),
    ).with_blocks(face)


def photograph(model: MorphableModel, parameters: Parameters) -> Array:
    """(H, W, 3) uint8: the whole head before a plain wall, with smooth edges."""
    width, height = parameters.camera.size
    fine = parameters.camera.zoomed(_SUPERSAMPLING, (0, 0), (_SUPERSAMPLING * width, _SUPERSAMPLING * height))
    head = render(model, replace(parameters, camera=fine), whole_head=True)
    wall = np.linspace((84, 92, 106), (44, 48, 58), len(head)).astype(np.uint8)[:, None]
    picture = np.where(head[..., 3:] > 0, head[..., :3], wall)
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
