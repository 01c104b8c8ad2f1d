"""What the photos that we may learn from lack: long hair, high collars, masks and raised arms."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from symgui.hair.parsing import Kind
from symgui.training.parsing.canvas import (
    COLUMNS,
    ROWS,
    WINDOW,
    Canvas,
    filled,
    moved,
    noise,
    oval,
    stroke,
    tinted,
)
from symgui.training.parsing.labels import Parsed
from symgui.training.parsing.stuff import Stuff


def long_hair(rng: Generator, canvas: Canvas, stuff: Stuff) -> None:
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
    if rng.random() < 0.6:
        streaks = stuff.strands() * np.float32(rng.uniform(0.6, 1.2)) + streaks / 3
    streaks = cv2.remap(
        streaks, fanned.astype(np.float32), down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
    )
    face = canvas.face(rng.uniform(20, 75), rng.uniform(0.85, 1.03))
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
    if rng.random() < 0.3:
        # It is tied back, and shows only behind the neck, or over one shoulder.
        tail = oval(
            (rng.choice([-1, 1]) * rng.uniform(50, 95), rng.uniform(70, 130)),
            rng.uniform((25, 60), (60, 120)),
        )
        shape = cv2.remap(cv2.blur(filled(canvas.at(tail)), (2, 4)), across, down, cv2.INTER_LINEAR)
        shape *= 1 - canvas.own
    opacity = shape * (1 - cv2.blur(np.maximum(face, neck), (2, 2))) * (1 - behind) * (1 - kept)
    # The ends may be bleached, or catch another light.
    ends = np.exp(((ROWS - y) / 80).clip(0, 1)[..., None] * rng.normal(0, 0.2) * np.array([1.2, 1, 0.7]))
    canvas.paint(tinted(shade, canvas.colour_of(Kind.HAIR) + 0.01) * ends, opacity, Kind.HAIR)


def wig(rng: Generator, canvas: Canvas, stuff: Stuff, donors: Sequence[Parsed]) -> None:
    """Somebody else's long hair, made longer, with the person's own dyed to match."""
    zoom = np.array([rng.choice([-1, 1]) * rng.uniform(0.95, 1.2), 1])
    donor, _ = moved(donors[int(rng.integers(len(donors)))], np.zeros(2), rng.normal(0, 4), zoom)
    donor.dye(Kind.HAIR, colour := stuff.hair_colour())
    canvas.dye(Kind.HAIR, colour)
    (x, y), (from_x, from_y) = canvas.at([(0, 0)])[0], donor.at([(0, 0)])[0]
    down = np.minimum(ROWS - y, (ROWS - y) / rng.uniform(1, 2.2)) + from_y
    places = np.dstack([COLUMNS - x + from_x, down]).astype(np.float32)
    colours, kinds = (
        cv2.remap(each, places, None, cv2.INTER_LINEAR) for each in (donor.colours, donor.kinds)
    )
    canvas.paint(colours, kinds[..., Kind.HAIR] * (1 - canvas.face(15, 0.85)), Kind.HAIR)


def collar(rng: Generator, canvas: Canvas, stuff: Stuff) -> None:
    """Or a hood that is down, a scarf round the neck, or shoulders as high as a child's."""
    half = (rng.uniform(75, 220), rng.uniform(60, 130))
    outline = oval((rng.normal(0, 25), half[1] + rng.uniform(5, 90)), half, rng.uniform(0.5, 1.2))
    spared = canvas.own if rng.random() < 0.6 else np.maximum(canvas.face(60), canvas.kinds[..., Kind.HAIR])
    opacity = filled(canvas.at(outline @ cv2.getRotationMatrix2D((0, 0), rng.normal(0, 14), 1)[:, :2]))
    canvas.paint(stuff.cloth(), opacity * (1 - spared), Kind.OTHER)


def arm(rng: Generator, canvas: Canvas, stuff: Stuff) -> None:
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
    spared = canvas.own if rng.random() < 0.4 else canvas.face(50, 0.7)
    colours = tinted(shade, canvas.colour_of(Kind.SKIN)) if rng.random() < 0.8 else stuff.cloth()
    canvas.paint(colours, limb * (1 - spared), Kind.OTHER)
    if rng.random() < 0.5:
        held = oval((0, 0), rng.uniform(12, 90, 2), rng.choice([0.02, 0.3]))
        held = (
            hand + rng.normal(0, 25, 2) + held @ cv2.getRotationMatrix2D((0, 0), rng.normal(0, 30), 1)[:, :2]
        )
        canvas.paint(stuff.cloth(), filled(canvas.at(held)) * (1 - spared), Kind.OTHER)


def face_mask(rng: Generator, canvas: Canvas, stuff: Stuff) -> None:
    jaw = canvas.points[2:15]
    outline = np.vstack(
        [jaw.mean(axis=0) + (jaw - jaw.mean(axis=0)) * rng.uniform(1, 1.25), canvas.points[28]]
    )
    canvas.paint(stuff.cloth(), filled(outline), Kind.OTHER)


def flash_shadow(rng: Generator, canvas: Canvas) -> None:
    """On the wall, where it has the outline and the darkness of hair."""
    shadow = np.roll(canvas.people, rng.integers((-2, -9), (7, 10)), (0, 1))
    shadow = cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.4, 2)) * (1 - canvas.people)
    canvas.colours *= (1 - rng.uniform(0.3, 0.85) * shadow)[..., None] ** np.array([0.9, 1, 1.2])


def side_light(rng: Generator, canvas: Canvas) -> None:
    """One side of the head goes as dark as hair, or its rim shines."""
    lit = np.roll(canvas.own, (rng.integers(-4, 6), rng.choice([-1, 1]) * rng.integers(4, 24)), (0, 1))
    turned = (1 - cv2.GaussianBlur(lit, (0, 0), rng.uniform(1.5, 6))) * canvas.own
    change = rng.uniform(-2, 0.8) + rng.normal(0, 0.1, 3)
    canvas.colours *= np.exp(turned[..., None] * change).astype(np.float32)


def border(rng: Generator, canvas: Canvas) -> None:
    """A print's white edge, or a screen's black one."""
    for margin in rng.uniform(0, 12, rng.integers(1, 3)).cumsum():
        corners = oval((0, 40), np.add(rng.uniform((90, 100), (200, 170)), margin), 0.02)
        inside = filled(canvas.at(corners @ cv2.getRotationMatrix2D((0, 0), rng.normal(0, 6), 1)[:, :2]))
        canvas.paint(
            np.full_like(canvas.colours, rng.choice([0, 0.95])), 1 - inside, Kind.OTHER, person=False
        )
