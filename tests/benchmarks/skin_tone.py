"""Whether the albedo has the person's tone, and not the light's: python -m tests.benchmarks.skin_tone SET...

The model leaves out the test people. With `--control`, the recipe lacks the term `skin_tone`. `--development`
takes the shipped model, other London people, and the even-numbered photos that the cues were not set on.
"""

import argparse
import csv
import sys
from dataclasses import replace
from functools import partial

import numpy as np
from rich import print
from rich.table import Table

import symgui
from symgui.fitting.recipes import RECIPES
from symgui.presentation.views import portrait, studio_scene
from symgui.render.colour import DISPLAY_GAMMA, decode, encode, to_bytes
from symgui.render.lamps import even_light
from symgui.render.orbit import Orbit
from symgui.terms.white_point import plain_skin
from symgui.training.london import TEST_PEOPLE, landmark_error, read_people
from tests.benchmarks.accuracy import CASTS, DATA, detected, each, held_out_model
from tests.benchmarks.shape_accuracy import TURNED, off_profile
from tests.benchmarks.tones import by_tone, lab, lightness

CHANGES = {"a stop darker": (0.5, 0.5, 0.5), "a stop brighter": (2, 2, 2)} | {
    name: cast for name, cast in CASTS.items() if name != "as taken"
}
SITTER_MEASURES = (
    ("L1", ".1f"),
    ("L1 over brightness", ".3f"),
    ("Landmark error", ".1%"),
    ("From the profile, mm", ".2f"),
    ("The same for the mean face", ".2f"),
    ("L* of the photo", ".0f"),
    ("L* of the model's albedo", ".0f"),
    ("L* of the recovered albedo", ".0f"),
)
DEVELOPING = "--development" in sys.argv
PHOTO_TONES = {"Dark": (0, 50), "Medium": (50, 65), "Light": (65, 100)}
"""By the L* of the lit skin in the photo."""
FAIRFACE_GROUPS, FAIRFACE_EACH = ("Black", "Indian", "White"), 25


def skin_colours(face):
    """CIELAB (4, 3) of the skin: in the photo, the model's albedo, the recovered one and the head."""
    skin = plain_skin(face.model)
    x, y = (
        face.scene.pixels[skin[face.scene.visible[skin]]]
        .clip(0, np.subtract(face.photo.size, 1))
        .astype(int)
        .T
    )
    head = portrait(face, 96, light=even_light(face.parameters.light))[42:58, 36:60].reshape(-1, 3) / 255
    parts = face.photo.pixels[y, x] / 255, face.scene.albedo[skin], face.head.albedo[skin], head
    return np.array([np.median(lab(part), axis=0) for part in parts])


def _sitter(fit, person):
    face = fit(person.photo)
    found = face.assessment
    landmarks = landmark_error(found.landmarks, person.template)
    profiles = [
        off_profile(person.name, face.model, vertices) if person.name in TURNED else np.nan
        for vertices in (face.scene.vertices, face.model.shape.mean)
    ]
    return found.l1, found.l1 / found.brightness, landmarks, *profiles, *skin_colours(face)[:3, 0]


def _people():
    everyone = read_people(DATA / "london")
    if DEVELOPING:
        return [person for person in everyone if person.name not in TEST_PEOPLE][1::4]
    return [person for person in everyone if person.name in TEST_PEOPLE]


def _photos(name):
    return sorted((DATA / name).glob("*.jpg"))[slice(2, None, 4) if DEVELOPING else slice(1, None, 2)]


def london(fit):
    people = _people()
    rows = np.transpose(each(partial(_sitter, fit), people))
    print(
        by_tone(
            people,
            {key: row for key, row in zip(SITTER_MEASURES, rows, strict=True) if np.isfinite(row).any()},
        )
    )
    photo, cheeks = rows[-3], [lightness(person) for person in people]
    for name, values in (("model's", rows[-2]), ("recovered", rows[-1])):
        same, other = (np.polyfit(x, values, 1)[0] for x in (photo, cheeks))
        print(f"Slope of the {name} albedo: {same:.2f} against the same skin, {other:.2f} against the cheeks")


def _changes(fit, path):
    """(changes, 4) how far each of `skin_colours` moves, in delta E."""
    photo = symgui.read_photo(path)
    light, anchors = decode(photo.pixels.astype(np.float32) / 255, DISPLAY_GAMMA), detected(photo)
    changed = (
        symgui.Photo(to_bytes(encode(light * np.float32(by), DISPLAY_GAMMA))) for by in CHANGES.values()
    )
    as_taken = skin_colours(fit(photo, anchors))
    return [np.linalg.norm(skin_colours(fit(one, anchors)) - as_taken, axis=1) for one in changed]


def exposure(fit):
    sets = {
        "London": [
            person.photo
            for person in (_people()[::2] if DEVELOPING else _people())
            if DEVELOPING or person.held_out
        ],
        "Portraits": _photos("portraits")[:: 3 if DEVELOPING else 6],
    }
    table = Table(
        "Photos", "Change", "Model's albedo", "Recovered", "Evenly lit head", title="What gets through"
    )
    for title, paths in sets.items():
        moves = np.mean(each(partial(_changes, fit), paths), axis=0)
        for name, move in zip([*CHANGES, "all"], [*moves, moves.sum(axis=0)], strict=True):
            table.add_row(f"{title} ({len(paths)})", name, *(f"{share:.0%}" for share in move[1:] / move[0]))
    print(table)


def _lit_skin(scene, pixels):
    """CIELAB (3,) of the middle half, by lightness, of the plain skin on the lighter side of the face."""
    skin = plain_skin(scene.model)
    skin = skin[scene.sees(skin) & (scene.facing[skin] > 0.3)]
    x, y = scene.pixels[skin].clip(0, np.subtract(pixels.shape[1::-1], 1)).astype(int).T
    colours, left = lab(pixels[y, x] / 255), scene.model.shape.mean[skin, 0] > 0
    sides = [side[np.argsort(side[:, 0])] for side in (colours[left], colours[~left]) if len(side) >= 20]
    return max((side[len(side) // 4 : -len(side) // 4].mean(axis=0) for side in sides), key=lambda c: c[0])


def _photo_and_head(fit, path):
    points = path.with_suffix(".pts")
    face = fit(path, points if points.exists() else None)
    face = replace(face, bare=True)
    scene = studio_scene(face)
    camera = Orbit(frontal=1.0).around(scene).camera(face.model, face.parameters.camera, (200, 200))
    return _lit_skin(face.scene, face.photo.pixels), _lit_skin(scene.seen_by(camera), portrait(face, 200))


def likeness(fit):
    """The head as it is shown, against its photo. Some photos have a real cast, so zero is not the aim."""
    photos, heads = np.swapaxes(
        each(partial(_photo_and_head, fit), _photos("everyday") + _photos("portraits")), 0, 1
    )
    table = Table("Skin", "Faces", "Median delta E", "Mean change of L*", "Its mean size", "Over 8")
    for tone, (low, high) in {**PHOTO_TONES, "All": (0, 100)}.items():
        change = (heads - photos)[(photos[:, 0] >= low) & (photos[:, 0] < high)]
        figures = np.median(np.linalg.norm(change, axis=1)), change[:, 0].mean(), abs(change[:, 0]).mean()
        table.add_row(
            tone, str(len(change)), *(f"{x:.1f}" for x in figures), str((abs(change[:, 0]) > 8).sum())
        )
    print(table)


def _everyday(fit, path):
    faces = symgui.detect_faces(symgui.read_photo(path))
    return skin_colours(fit(path, faces[0].anchors()))[[0, 2], 0] if faces else (np.nan, np.nan)


def fairface(fit):
    """The exposure is unknown, so the makers' labels have to stand in for the tone."""
    rows = list(csv.DictReader((DATA / "fairface/labels.csv").read_text("utf-8").splitlines()))
    table = Table("Label", "L* of the photo", "Of the recovered albedo", title="Quartiles")
    for group in FAIRFACE_GROUPS:
        names = [
            row["file"] for row in rows if row["race"] == group and int(row["file"][:-4]) % 2 != DEVELOPING
        ]
        names = names[1::2] if DEVELOPING else names
        found = each(partial(_everyday, fit), [DATA / "fairface" / name for name in names[:FAIRFACE_EACH]])
        quartiles = np.nanpercentile(found, (25, 50, 75), axis=0).T
        table.add_row(group, *("{:.0f}, {:.0f}, {:.0f}".format(*values) for values in quartiles))
    print(table)


def main():
    sets = {work.__name__: work for work in (london, exposure, likeness, fairface)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", choices=sets)
    parser.add_argument("--control", action="store_true")
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    recipe = RECIPES["default"].without_term("skin_tone") if options.control else RECIPES["default"]
    for name in options.sets:
        sets[name](partial(symgui.fit_photo, recipe=recipe, model=None if DEVELOPING else held_out_model()))


if __name__ == "__main__":
    main()
