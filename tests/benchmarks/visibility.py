"""The visibility map: python -m tests.benchmarks.visibility [hair] [cover]

With `--development` it uses the photos on which designs may be chosen, and not the held-out ones.
"""

import sys
from functools import partial

import cv2
import msgspec
import numpy as np
from rich import print
from rich.table import Table

import symgui
from symgui.appearance.albedo import recover_albedo
from symgui.appearance.view import View
from symgui.fitting.recipes import RECIPES
from symgui.mesh.alignment import align
from symgui.mesh.vectors import degrees_between, lengths
from symgui.model.morphable import Part
from symgui.presentation import layers
from symgui.training.london import TEST_PEOPLE
from symgui.training.profiles.labels import DEVELOPMENT_PEOPLE
from tests.benchmarks.accuracy import DATA, detected, each, held_out_model
from tests.covered import COLOURS, OUTLINES, covered

DEVELOPING = "--development" in sys.argv
HAIR, SKIN = [(127, 0, 0)], [(255, 255, 0), (0, 255, 255)]
BROW = 20
"""Millimetres: the width of a band along each brow."""
DEFAULT = RECIPES["default"]
BLIND = msgspec.structs.replace(DEFAULT, options=msgspec.structs.replace(DEFAULT.options, visibility=False))


def hair_and_skin(path):
    """Over the face region, for skin, for hair, and for hair away from the brows: all pixels, and those kept.

    The set labels eyebrows as hair, and they are most of the hair in the face region.
    """
    face = symgui.fit_photo(path)
    labels = symgui.read_photo(path.with_suffix(".labels.png")).pixels
    region, kept = layers.mask(face) > 0, layers.visibility(face) > 127
    skin, hair = (region & (labels[:, :, None] == kind).all(axis=3).any(axis=2) for kind in (SKIN, HAIR))
    lines = face.assessment.landmarks[17:27].reshape(2, 5, 2).astype(np.int32)
    brows = cv2.polylines(
        0 * region.view(np.uint8), lines, False, 1, round(BROW * face.parameters.camera.scale)
    )
    return [(part.sum(), (part & kept).sum()) for part in (skin, hair, hair & (brows == 0))]


def hair():
    paths = [path for path in sorted((DATA / "masks").glob("*.jpg")) if int(path.stem) % 2 == DEVELOPING]
    counts = np.sum(each(hair_and_skin, paths), axis=0)
    for title, (pixels, kept) in zip(("Skin", "Hair", "Hair away from the brows"), counts, strict=True):
        print(f"{title}: {kept / pixels:.1%} of {pixels} pixels kept, in {len(paths)} faces")


def _lab(face, blind):
    view = View(face.photo, face.parameters) if blind else face.head.views[0]
    return cv2.cvtColor(recover_albedo(face.model, [view]).astype(np.float32)[None], cv2.COLOR_RGB2Lab)[0]


def under_cover(model, item):
    """For each cover and way to fit: the light's turn, the texture's worst twentieth, the points' move."""
    number, path = item
    photo = symgui.read_photo(path)
    bare, rows = symgui.fit_photo(photo, model=model), {}
    skin, truth = bare.model.face_mask & (bare.model.parts == Part.SKIN), _lab(bare, False)
    for turn, kind in enumerate(OUTLINES):
        spoilt, hidden = covered(photo, bare.scene, kind, COLOURS[(number + turn) % len(COLOURS)])
        x, y = bare.scene.pixels.astype(int).clip(0, np.array(photo.size) - 1).T
        under, found = skin & bare.scene.visible & hidden[y, x], detected(spoilt)
        ways = {"detected": (found, DEFAULT), "the bare face's": (bare.result.anchors, DEFAULT)}
        for way, (anchors, recipe) in (ways | {"detected, no map": (found, BLIND)}).items():
            face = symgui.fit_photo(spoilt, anchors, model=model, recipe=recipe)
            moved = align(face.vertices[skin], bare.vertices[skin]).apply(face.vertices)
            rows[kind, way] = (
                degrees_between(face.parameters.light.direction, bare.parameters.light.direction),
                np.percentile(lengths(_lab(face, recipe is BLIND) - truth)[skin], 95),
                lengths(moved - bare.vertices)[under].mean(),
            )
    return rows


def cover():
    people = DEVELOPMENT_PEOPLE if DEVELOPING else TEST_PEOPLE
    paths = [DATA / f"london/neutral/{name}_03.jpg" for name in people]
    found = each(partial(under_cover, held_out_model()), enumerate(paths))
    table = Table(
        "Cover", "Anchors", "Light, degrees", "Texture, delta E", "Points, mm", title="Mean (worst)"
    )
    for key in found[0]:
        columns = np.array([rows[key] for rows in found]).T
        table.add_row(*key, *(f"{values.mean():.2f} ({values.max():.1f})" for values in columns))
    print(table)


if __name__ == "__main__":
    for part in (hair, cover):
        if part.__name__ in sys.argv:
            part()
