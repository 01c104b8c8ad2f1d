"""What the photos that we may learn from lack: long hair, whole hats, crowds and raised arms."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from symgui.arrays import Array
from symgui.hair.parsing import PITCH, Kind
from symgui.training.parsing.canvas import (
    COLUMNS,
    ROWS,
    WINDOW,
    Canvas,
    cloth,
    filled,
    hair_colour,
    moved,
    noise,
    oval,
    stroke,
    tinted,
)
from symgui.training.parsing.labels import Parsed


def _face(canvas: Canvas, brow: float, width: float = 1) -> Array:
    """From the chin to `brow` millimetres above the eyes."""
    jaw = canvas.points[:17]
    top = oval(canvas.at([(0, 0)])[0], (np.ptp(jaw[:, 0]) / 2, brow / PITCH), 0.8)[16:]
    outline = cv2.convexHull(np.vstack([jaw, top, canvas.points[27:]]).astype(np.float32))[:, 0]
    middle = canvas.points[27:].mean(axis=0)
    return filled(middle + (outline - middle) * (width, 1))


def long_hair(rng: Generator, canvas: Canvas) -> None:
    """The person's own, let down: straight, wavy or in curls, before the shoulders or behind them."""
    width, flare, top = rng.uniform(82, 112), rng.uniform(-15, 35), rng.uniform(112, 135)
    if rng.random() < 0.12:
        width, top = width + 25, top + 25
    length, lean = rng.uniform(50, 260) * rng.uniform(0.8, 1.2, 2), rng.normal(0, 0.08)
    left, right = (
        np.array([(width + flare / 2, end * 0.4), (width + flare, end * 0.8), (rng.uniform(55, 100), end)])
        for end in length
    )
    dome = oval((0, 0), (width, top), rng.uniform(0.8, 1.1))[16:]
    outline = np.vstack([dome, right, [(0, min(length.min(), 120))], left[::-1] * (-1, 1)])
    outline[:, 0] += lean * (outline[:, 1] + top) + rng.normal(0, 4)
    curl = float(rng.choice([0.3, 1, 2.5]))
    across, down = (
        each + curl * noise(rng, int(rng.integers(8, 40))) + 1.5 * noise(rng, 5) for each in (COLUMNS, ROWS)
    )
    shape = cv2.remap(cv2.blur(filled(canvas.at(outline)), (2, 4)), across, down, cv2.INTER_LINEAR)
    # Strands fan out from the parting, and then fall.
    ((x, y),) = canvas.at([(rng.normal(0, 20), -top)])
    fanned = (across - x) / np.sqrt(((ROWS - y) / 40).clip(0.1, 1)) + WINDOW / 2
    streaks = rng.uniform(0.04, 0.2 + 0.08 * curl) * (
        noise(rng, 110, int(6 + 25 * curl)) + noise(rng, 35, int(4 + 10 * curl))
    )
    streaks = cv2.remap(
        streaks, fanned.astype(np.float32), down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
    )
    face = _face(canvas, rng.uniform(20, 75), rng.uniform(0.85, 1.03))
    if rng.random() < 0.3:
        fringe = canvas.at([(0, -rng.uniform(12, 35))])[0, 1] + 0.7 * noise(rng, 60, 2)
        face *= (ROWS - fringe).clip(0, 1)
    neck = filled(canvas.at([(-48, 40), (48, 40), (rng.uniform(25, 70), 300), (-rng.uniform(25, 70), 300)]))
    hollow = cv2.GaussianBlur(np.maximum(face, neck), (0, 0), 6) * ((ROWS - y) / 40 - 0.7).clip(0, 1)
    shade = np.exp(streaks + rng.uniform(0.1, 0.3) * noise(rng, 6) - rng.uniform(0.5, 3) * hollow)
    behind = (
        canvas.people
        * canvas.kinds[..., Kind.OTHER]
        * (rng.uniform(-0.6, 0.6) + rng.normal() * (COLUMNS - x) / 20 > 0)
    )
    kept = canvas.kinds[..., Kind.HAIR] * ((y + 35 - ROWS) / 15).clip(0, 1)
    opacity = shape * (1 - cv2.blur(np.maximum(face, neck), (2, 2))) * (1 - behind) * (1 - kept)
    canvas.paint(tinted(shade, canvas.colour_of(Kind.HAIR) + 0.01), opacity, Kind.HAIR)


def wig(rng: Generator, canvas: Canvas, donors: Sequence[Parsed]) -> None:
    """Somebody else's long hair, made longer, with the person's own dyed to match."""
    zoom = np.array([rng.choice([-1, 1]) * rng.uniform(0.95, 1.2), 1])
    donor, _ = moved(donors[int(rng.integers(len(donors)))], np.zeros(2), rng.normal(0, 4), zoom)
    donor.dye(Kind.HAIR, colour := hair_colour(rng))
    canvas.dye(Kind.HAIR, colour)
    (x, y), (from_x, from_y) = canvas.at([(0, 0)])[0], donor.at([(0, 0)])[0]
    down = np.minimum(ROWS - y, (ROWS - y) / rng.uniform(1, 2.2)) + from_y
    places = np.dstack([COLUMNS - x + from_x, down]).astype(np.float32)
    colours, kinds = (
        cv2.remap(each, places, None, cv2.INTER_LINEAR) for each in (donor.colours, donor.kinds)
    )
    canvas.paint(colours, kinds[..., Kind.HAIR] * (1 - _face(canvas, 15, 0.85)), Kind.HAIR)


def hat(rng: Generator, canvas: Canvas, background: Array) -> None:
    edge, width, height = rng.uniform(-65, -18), rng.uniform(78, 100), rng.uniform(105, 165)
    turn, sag = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 7), 1)[:, :2], rng.uniform(-10, 35)
    band = np.linspace(1, -1, 9)
    band = np.column_stack([band * width, edge + sag * band**2])
    dome = oval((0, edge + sag), (width, height + edge + sag), rng.uniform(0.4, 1.2))[16:]
    above = filled(canvas.at(np.vstack([[(-250, -300), (250, -300)], band * (1.6, 1)]) @ turn))
    canvas.paint(background, above, Kind.OTHER, person=False)
    shadow = cv2.GaussianBlur(np.roll(above, rng.integers(0, 10), axis=0), (0, 0), 2)
    canvas.colours *= 1 - rng.uniform(0, 0.6) * (shadow * canvas.own)[..., None]
    stuff = cloth(rng)
    if rng.random() < 0.35:
        brim = oval((0, edge + rng.uniform(-20, 10)), (rng.uniform(110, 190), rng.uniform(12, 60)))
        opacity = filled(canvas.at(brim @ turn)) * (1 - canvas.own * (1 - above))
        canvas.paint(stuff * rng.uniform(0.4, 1.1), opacity, Kind.HEADWEAR)
    canvas.paint(stuff, filled(canvas.at(np.vstack([dome, band]) @ turn)), Kind.HEADWEAR)
    if rng.random() < 0.5:
        peak = oval((rng.normal(0, 18), edge - 3), (rng.uniform(65, 90), rng.uniform(8, 22)))
        colours = cloth(rng) if rng.random() < 0.4 else stuff * rng.uniform(0.4, 1.3)
        canvas.paint(colours, filled(canvas.at(peak @ turn)), Kind.HEADWEAR)
    if rng.random() < 0.4:
        badge = oval((rng.normal(0, 15), edge - 45), rng.uniform(8, 25, 2), 0.5)
        canvas.paint(cloth(rng), filled(canvas.at(badge @ turn)), Kind.HEADWEAR)


def headscarf(rng: Generator, canvas: Canvas, background: Array) -> None:
    width, hem = rng.uniform(85, 115), rng.uniform(100, 190)
    drape = [
        (width * rng.uniform(0.75, 1.1), 90),
        (hem, 220),
        (-hem, 220),
        (-width * rng.uniform(0.75, 1.1), 90),
    ]
    opacity = filled(canvas.at(np.vstack([oval((0, 0), (width, rng.uniform(110, 150)))[16:], drape])))
    face = _face(canvas, rng.uniform(30, 70), rng.uniform(0.88, 1))
    canvas.paint(background, canvas.own * (1 - opacity), Kind.OTHER, person=False)
    canvas.paint(cloth(rng), opacity * (1 - face), Kind.HEADWEAR)


def collar(rng: Generator, canvas: Canvas) -> None:
    """Or a hood that is down, a scarf round the neck, or shoulders as high as a child's."""
    half = (rng.uniform(75, 220), rng.uniform(60, 130))
    outline = oval((rng.normal(0, 25), half[1] + rng.uniform(5, 90)), half, rng.uniform(0.5, 1.2))
    spared = canvas.own if rng.random() < 0.6 else np.maximum(_face(canvas, 60), canvas.kinds[..., Kind.HAIR])
    opacity = filled(canvas.at(outline @ cv2.getRotationMatrix2D((0, 0), rng.normal(0, 14), 1)[:, :2]))
    canvas.paint(cloth(rng), opacity * (1 - spared), Kind.OTHER)


def arm(rng: Generator, canvas: Canvas) -> None:
    """With its hand at the face or over the head, and perhaps something in that."""
    side = rng.choice([-1, 1])
    hand = np.array([side * rng.uniform(50, 130), rng.uniform(-220, 110)])
    elbow = hand + np.array([side * rng.uniform(-10, 90), rng.uniform(120, 220)])
    limb = stroke(canvas.at(np.array([hand, elbow, (side * 150, 260)])), rng.uniform(45, 85))
    shade = 0.45 + 0.6 * cv2.GaussianBlur(limb, (0, 0), 3)
    for _ in range(4):
        root = hand + rng.normal(0, 14, 2)
        finger = stroke(canvas.at([root, root + rng.normal((-15 * side, -55), 16)]), 15)
        limb, shade = (
            np.maximum(limb, finger),
            shade + finger * (0.3 + 0.8 * cv2.blur(finger, (4, 4)) - shade),
        )
    shade *= np.exp(rng.normal(-0.05, 0.2) + 0.12 * noise(rng, 6))
    spared = canvas.own if rng.random() < 0.4 else _face(canvas, 50, 0.7)
    colours = tinted(shade, canvas.colour_of(Kind.SKIN)) if rng.random() < 0.8 else cloth(rng)
    canvas.paint(colours, limb * (1 - spared), Kind.OTHER)
    if rng.random() < 0.4:
        held = filled(canvas.at(oval(hand + rng.normal(0, 15, 2), rng.uniform(12, 60, 2), 0.2)))
        canvas.paint(cloth(rng), held * (1 - spared), Kind.OTHER)


def face_mask(rng: Generator, canvas: Canvas) -> None:
    jaw = canvas.points[2:15]
    outline = np.vstack(
        [jaw.mean(axis=0) + (jaw - jaw.mean(axis=0)) * rng.uniform(1, 1.25), canvas.points[28]]
    )
    canvas.paint(cloth(rng), filled(outline), Kind.OTHER)
