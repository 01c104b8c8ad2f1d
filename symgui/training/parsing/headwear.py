"""Whole hats and scarves, of which the photos that we may learn from show only the edge."""

import cv2
import numpy as np
from numpy.random import Generator

from symgui.arrays import Array
from symgui.hair.parsing import Kind
from symgui.training.parsing.canvas import Canvas, filled, noise, oval, stroke
from symgui.training.parsing.stuff import Stuff


def hat(rng: Generator, canvas: Canvas, stuff: Stuff, background: Array) -> None:
    """A crown, with a cuff, a peak or a brim. Its lower edge may lie far back, and show a fringe."""
    edge, width = rng.uniform(-85, -18), rng.uniform(76, 102)
    height = max(rng.uniform(105, 165) + 50 * (rng.random() < 0.1), 45 - edge)
    turn, sag = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 9), 1)[:, :2], rng.uniform(-10, 45)

    def shape(outline: Array) -> Array:
        return filled(canvas.at(outline @ turn))

    band = np.linspace(1, -1, 9)
    band = np.column_stack([band * width, edge + sag * band**2])
    dome = oval((0, edge + sag), (width, height + edge + sag), rng.uniform(0.4, 1.3))[16:]
    above = shape(np.vstack([[(-250, -300), (250, -300)], band * (1.6, 1)]))
    canvas.paint(background, above, Kind.OTHER, person=False)
    shadow = cv2.GaussianBlur(np.roll(above, rng.integers(0, 14), axis=0), (0, 0), rng.uniform(1, 4))
    canvas.colours *= 1 - rng.uniform(0, 0.7) * (shadow * canvas.own)[..., None]
    cloth, crown, style = stuff.cloth(), shape(np.vstack([dome, band])), rng.random()
    lit = np.roll(cv2.blur(crown, (17, 17)), rng.integers(-5, 3, 2), (0, 1))
    canvas.paint(cloth * (1 + rng.uniform(0, 0.7) * (lit - 0.8))[..., None], crown, Kind.HEADWEAR)
    if rng.random() < 0.4:
        canvas.paint(stuff.cloth(), crown * stroke(canvas.at((band - (0, 14)) @ turn), 22), Kind.HEADWEAR)
    if rng.random() < 0.4:
        badge = oval((rng.normal(0, 15), edge - 45), rng.uniform(8, 25, 2), 0.5)
        canvas.paint(stuff.cloth(), crown * shape(badge), Kind.HEADWEAR)
    if style < 0.45:
        # Seen from below, its dark underside lies round the head.
        half = np.array([rng.uniform(105, 200), rng.uniform(12, 75)])
        brim = oval(
            (rng.normal(0, 10), edge + half[1] * rng.uniform(-0.6, 0.6)), half, rng.choice([1, 1, 1.8])
        )
        brim[:, 1] += rng.normal(5, 18) * (brim[:, 0] / half[0]) ** 2 + rng.normal(0, 1.5, len(brim))
        whole = shape(brim)
        under = cv2.GaussianBlur(np.roll(whole, rng.integers(0, 8), axis=0), (0, 0), rng.uniform(1, 4))
        shade = 1 - rng.uniform(0, 0.8) * under + 0.08 * noise(rng, 8)
        canvas.paint(cloth * shade[..., None], whole * (1 - canvas.own * (1 - above)), Kind.HEADWEAR)
    elif style < 0.75:
        peak = oval((rng.normal(0, 25), edge - 3), (rng.uniform(65, 90), rng.uniform(8, 26)))
        peak[:, 1] += sag * (peak[:, 0] / width) ** 2
        colours = stuff.cloth() if rng.random() < 0.4 else cloth * rng.uniform(0.3, 1.3)
        canvas.paint(colours, shape(peak), Kind.HEADWEAR)


def headscarf(rng: Generator, canvas: Canvas, stuff: Stuff, background: Array) -> None:
    width, hem = rng.uniform(85, 115), rng.uniform(100, 190)
    drape = [
        (width * rng.uniform(0.75, 1.1), 90),
        (hem, 220),
        (-hem, 220),
        (-width * rng.uniform(0.75, 1.1), 90),
    ]
    opacity = filled(canvas.at(np.vstack([oval((0, 0), (width, rng.uniform(110, 150)))[16:], drape])))
    face = canvas.face(rng.uniform(30, 70), rng.uniform(0.88, 1))
    canvas.paint(background, canvas.own * (1 - opacity), Kind.OTHER, person=False)
    canvas.paint(stuff.cloth(), opacity * (1 - face), Kind.HEADWEAR)
