"""The one way in which the benchmarks split people by skin tone.

The London people all sat under one light, so the lightness of their cheeks in the photo is their tone. It is
read between their template's points, and owes nothing to a fit.
"""

from functools import cache

import cv2
import numpy as np
from rich.table import Table

from symgui.io.photo.file import read_photo
from symgui.training.london import pupil_distance

TONES = {"Dark": 56, "Medium": 68, "Light": 100}
"""Up to this CIELAB lightness."""
_PUPILS, _MOUTH_CORNERS = [0, 1], [87, 93]


def lab(colours):
    """CIELAB of sRGB colours (..., 3) from 0 to 1."""
    return cv2.cvtColor(np.float32(colours).clip(0, 1).reshape(1, -1, 3), cv2.COLOR_RGB2Lab).reshape(
        np.shape(colours)
    )


@cache
def lightness(person):
    """The median L* of two discs, each below a pupil and half way down to the mouth."""
    pixels, template = read_photo(person.photo).pixels, person.template
    cheeks = np.zeros(pixels.shape[:2], np.uint8)
    for pupil, corner in zip(template[_PUPILS], template[_MOUTH_CORNERS], strict=True):
        centre = round(pupil[0]), round((pupil[1] + corner[1]) / 2)
        cv2.circle(cheeks, centre, round(0.15 * pupil_distance(template)), 1, -1)
    return float(np.median(lab(pixels[cheeks > 0] / 255)[:, 0]))


def by_tone(people, measures):
    """A table of means. `measures` has a value for each person, under a title and a format such as ".1%"."""
    groups = np.searchsorted(list(TONES.values()), [lightness(person) for person in people])
    members = [groups == index for index in range(len(TONES))]
    table = Table(
        "By skin tone", *(f"{tone} ({chosen.sum()})" for tone, chosen in zip(TONES, members, strict=True))
    )
    for (title, form), values in measures.items():
        table.add_row(title, *(format(np.nanmean(values, where=chosen), form) for chosen in members))
    return table
