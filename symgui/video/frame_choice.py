"""Chooses sharp, calm and uncovered sightings of a face, at angles as far apart as there are."""

from collections.abc import Sequence

import numpy as np

from symgui.arrays import Array
from symgui.video.tracking import Sighting

_MOST_FRAMES, _FEWEST_FRAMES = 7, 3
_NEW_ANGLE, _FAR_ANGLE, _SIMILAR_ANGLE = 12.0, 30.0, 25.0
"""Degrees: from which a view adds depth; past which further is no better; within which looks are compared."""
DEGREES_PER_FLAW = 10.0
_ONE_FLAW = (0.15, 0.3, 0.3, 0.25)
"""Fractions of the best sharpness, clutter and opening of the eyes; and the mouth's opening itself."""
_WORST = 2.0
"""Flaws, beyond those of the best frame, with which a frame is no longer worth its angle."""
_APART_SECONDS = 0.15


def flaws(track: Sequence[Sighting]) -> Array:
    """For each sighting, from 0 up. About 1 stands for a blink, a grin, a visible blur or a few fingers."""
    measures = np.array([(each.sharpness, -each.clutter, each.eyes, -each.mouth) for each in track])
    measures = np.where(
        np.isnan(measures), np.ma.median(np.ma.masked_invalid(measures), axis=0).filled(0), measures
    )
    yaws = np.array([each.face.angles[0] for each in track])
    # A face looks different at each angle, so only the frames near this one say how good it can be.
    best = np.array(
        [np.quantile(measures[np.abs(yaws - yaw) < _SIMILAR_ANGLE], 0.85, axis=0) for yaw in yaws]
    )
    shortfall = (best - measures) / np.abs(best).clip(1e-3) / _ONE_FLAW
    shortfall[:, 3] = -measures[:, 3] / _ONE_FLAW[3]
    return shortfall.clip(0).sum(axis=1)


def choose_frames(tracks: Sequence[Sequence[Sighting]]) -> list[Sighting]:
    """Greedy farthest-point sampling of the angles. The first is a frontal one of the main track.

    That has the most usable frames. The others may be of other people, so only add angles that it lacks.
    """
    sightings = [each for track in tracks for each in track]
    cost, track_of = flaws(sightings), np.repeat(np.arange(len(tracks)), [len(track) for track in tracks])
    in_main = track_of == np.bincount(track_of, np.where(cost < cost.min() + _WORST, 1, 0.01)).argmax()
    angles = np.array([each.face.angles[:2] for each in sightings])
    times = np.array([each.seconds for each in sightings])
    turned = np.hypot(*(angles * (1, 0.5)).T)
    chosen = [int(np.where(in_main, cost + turned / DEGREES_PER_FLAW, np.inf).argmin())]
    while len(chosen) < _MOST_FRAMES:
        apart = np.linalg.norm(angles[:, None] - angles[chosen], axis=2).min(axis=1)
        usable = cost < cost.min() + _WORST
        new = usable & (apart > _NEW_ANGLE)
        # A head that hardly turns is still seen more surely in a few frames than in one.
        again = usable & in_main & (np.abs(times[:, None] - times[chosen]).min(axis=1) > _APART_SECONDS)
        pool = next(
            (pool for pool in (new & in_main, new, again & (len(chosen) < _FEWEST_FRAMES)) if pool.any()),
            None,
        )
        if pool is None:
            break
        chosen.append(
            int(np.where(pool, np.minimum(apart, _FAR_ANGLE) / DEGREES_PER_FLAW - cost, -np.inf).argmax())
        )
    return [sightings[index] for index in chosen]
