"""A labelled crop made into one of endless others: restyled, put in a crowd, cut off, badly photographed."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.hair.parsing import PITCH, Kind, network_input
from symgui.training.parsing import headwear, props
from symgui.training.parsing.canvas import (
    WINDOW,
    Canvas,
    filled,
    moved,
    noise,
    oval,
)
from symgui.training.parsing.labels import Parsed
from symgui.training.parsing.stuff import Stuff
from symgui.training.segmentation.samples import photographed

_LONG_HAIRED = 16
"""So many of the whole heads lend their hair."""
_HATTED, _BALD = 90, 12
"""So many of the photos are such, and are drawn more often."""


class Samples:
    def __init__(self, whole: Sequence[Parsed], tight: Sequence[Parsed]) -> None:
        self._rng = np.random.default_rng(0)
        self._tight = [*tight, *2 * sorted(tight, key=partial(_area, Kind.HEADWEAR))[-_HATTED:]]
        self._stuff = Stuff(self._rng, [*tight, *whole[::3]])
        frontal = [each for each in whole if abs(each.yaw) < 25]
        self._whole = [*whole, *frontal, *3 * sorted(frontal, key=partial(_area, Kind.HAIR))[:_BALD]]
        self._donors = sorted(frontal, key=_hair_on_both_sides)[-_LONG_HAIRED:]

    def draw(self) -> Array:
        """(WINDOW, WINDOW, n): the network's inputs, and then each kind's share, 0 past the photo."""
        if self._rng.random() < 0.75:
            return self._photographed(*self._scene())
        return np.vstack([np.hstack([self._close_up(), self._close_up()]) for _ in range(2)])

    def _placed(self, photos: Sequence[Parsed], shift: Array, turn: float, size: int) -> tuple[Canvas, Array]:
        rng = self._rng
        zoom = np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.03, 2)) * (rng.choice([-1, 1]), 1)
        return moved(photos[int(rng.integers(len(photos)))], shift, rng.normal(0, turn), zoom, size)

    def _close_up(self) -> Array:
        canvas, frame = self._placed(self._tight, self._rng.normal(0, 8, 2), 5, WINDOW // 2)
        return self._photographed(canvas, frame)

    def _person(self, shift: Array, turn: float) -> tuple[Canvas, Array]:
        rng = self._rng
        canvas, frame = self._placed(
            self._donors if rng.random() < 0.15 else self._whole, shift, turn, WINDOW
        )
        canvas.people = np.maximum((4 * canvas.people - 2).clip(0, 1), canvas.own)
        if rng.random() < 0.5:
            canvas.dye(Kind.HAIR, self._stuff.hair_colour())
        if rng.random() < 0.3:
            canvas.dye(Kind.SKIN, canvas.colour_of(Kind.SKIN) ** rng.uniform(0.6, 2.2))
        if rng.random() < 0.7:
            # Some shoulders are bare, and some clothes have the hair's colour.
            colour = [canvas.colour_of(Kind.SKIN), canvas.colour_of(Kind.HAIR), None][
                min(int(rng.integers(8)), 2)
            ]
            canvas.paint(self._stuff.cloth(colour), canvas.people * (1 - canvas.own), Kind.OTHER)
        if rng.random() < 0.4:
            props.collar(rng, canvas, self._stuff)
        style = rng.random() if np.ptp(canvas.points[[0, 16], 0]) * PITCH > 100 else 1
        if style < 0.22:
            props.wig(rng, canvas, self._stuff, self._donors)
        elif style < 0.5 and canvas.kinds[..., Kind.HAIR].sum() > 500:
            props.long_hair(rng, canvas, self._stuff)
        return canvas, frame

    def _scene(self) -> tuple[Canvas, Array]:
        rng = self._rng
        canvas, frame = self._person(rng.normal((0, -5), 14), 4)
        background, worn = self._stuff.scenery(), rng.random()
        if rng.random() < 0.85:
            canvas.paint(background, 1 - canvas.people, Kind.OTHER, person=False)
        if worn < 0.21:
            headwear.hat(rng, canvas, self._stuff, background)
        elif worn < 0.25:
            headwear.headscarf(rng, canvas, self._stuff, background)
        for prop, chance in ((props.side_light, 0.3), (props.flash_shadow, 0.12)):
            if rng.random() < chance:
                prop(rng, canvas)
        for side in (-1, 1):
            if rng.random() < 0.2:
                angle = rng.normal(0, 0.5) if rng.random() < 0.8 else rng.uniform(-1.6, -0.8)
                place = np.array([side * np.cos(angle), 1.3 * np.sin(angle)]) * rng.uniform(120, 220)
                other, extent = self._person(place, 14)
                opacity = (
                    other.people
                    * extent[..., 0]
                    * (1 - (canvas.own if rng.random() < 0.4 and angle > 0 else canvas.people))
                )
                canvas.paint(other.colours, opacity, Kind.OTHER, person=rng.random() < 0.85)
        if rng.random() < 0.2:
            props.arm(rng, canvas, self._stuff)
        if rng.random() < 0.04:
            props.face_mask(rng, canvas, self._stuff)
        if rng.random() < 0.05:
            props.border(rng, canvas)
        self._mislead(canvas)
        frame[..., 0] = 1
        if rng.random() < 0.35:
            corners = oval((0, 30), rng.uniform((80, 90), (220, 200)), 0.02) + rng.normal(0, (25, 10))
            frame[..., 0] = filled(
                canvas.at(corners @ cv2.getRotationMatrix2D((0, 0), rng.normal(0, 10), 1)[:, :2])
            )
        if rng.random() < 0.1:
            # A hand that has been found is cut out of the photo.
            hand = oval(rng.normal((0, 30), 70), rng.uniform(30, 70, 2), 0.8)
            frame[..., 0] *= 1 - filled(canvas.at(hand))
        return canvas, frame

    def _mislead(self, canvas: Canvas) -> None:
        """MediaPipe's outline wanders, takes in things behind the head, and leaves out some hair or a hat."""
        rng, people = self._rng, canvas.people
        for _ in range(rng.choice([0, 0, 1, 2])):
            blob = filled(canvas.at(oval(rng.normal((0, -20), 90), rng.uniform(20, 70, 2))))
            if rng.random() < 0.5:
                people = people * (
                    1 - rng.uniform(0.5, 1) * cv2.blur(blob, (7, 7)) * (1 - canvas.kinds[..., Kind.SKIN])
                )
            else:
                if rng.random() < 0.5:
                    canvas.paint(self._stuff.cloth(), blob * (1 - canvas.people), Kind.OTHER)
                people = np.maximum(people, rng.uniform(0.5, 1) * blob)
        blurred = cv2.GaussianBlur(people, (0, 0), rng.uniform(1, 3)) - 0.5
        canvas.people = (
            0.5 + rng.uniform(1.5, 3) * (blurred + 0.1 * noise(rng, 10) + rng.normal(0, 0.06))
        ).clip(0, 1)

    def _photographed(self, canvas: Canvas, frame: Array) -> Array:
        rng, size = self._rng, frame.shape[:2]
        light = cv2.resize(rng.standard_normal((3, 3), np.float32), size, interpolation=cv2.INTER_CUBIC)
        colours = photographed(rng, canvas.colours * np.exp(rng.uniform(0, 0.35) * light)[..., None], 0.8)
        # A fit misses the head by millimetres.
        in_photo, fitted = frame[..., 0] > 0.9, np.roll(frame[..., 2:] > 0.5, rng.integers(-1, 2, 2), (0, 1))
        inputs = network_input(
            colours, in_photo, canvas.people.astype(np.float32), fitted[..., 0], fitted[..., 1]
        )
        return np.dstack([inputs, canvas.kinds * in_photo[..., None]])


def _area(kind: Kind, parsed: Parsed) -> float:
    return float((parsed.kinds[..., kind] * parsed.frame[..., 0]).sum())


def _hair_on_both_sides(parsed: Parsed) -> float:
    """Below the ears."""
    x, y = (parsed.points[30] + (0, 10 / PITCH)).astype(int)
    hair = parsed.kinds[y:, :, Kind.HAIR]
    return min(hair[:, :x].sum(), hair[:, x:].sum())
