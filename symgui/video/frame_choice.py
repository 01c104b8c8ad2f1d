"""Chooses sharp, calm and uncovered sightings of a face, at angles as far apart as there are."""

from collections.abc import Sequence

import numpy as np

from symgui.arrays import Array
from symgui.video.tracking import Sighting

_MOST_FRAMES, _FEWEST_FRAMES = 7, 3
_NEW_ANGLE, _FAR_ANGLE, _SIMILAR_ANGLE = 12.0, 30.0, 25.0
"""Degrees: from which a view adds depth; past which further is no better; within which looks are compared."""
_DEGREES_PER_FLAW = 10.0
_WORST = 2.0
"""Flaws, beyond those of the first frame, with which a frame is no longer worth its angle."""
_APART_SECONDS = 0.3


def flaws(track: Sequence[Sighting]) -> Array:
    """For each sighting, from 0 up. About 1 stands for a blink, a grin, a visible blur or a few fingers."""
    sharpness, eyes, mouth = np.array([(each.sharpness, each.eyes, each.mouth) for each in track]).T
    yaws = np.array([each.face.angles[0] for each in track])
    colours = np.array([each.colours for each in track])
    found = []
    for index, yaw in enumerate(yaws):
        # A face looks different at each angle, so only the frames near this one say what is usual.
        near = np.flatnonzero(np.abs(yaws - yaw) < _SIMILAR_ANGLE)
        usual = np.median(colours[near[:: 1 + len(near) // 50]], axis=0)
        covered = np.mean(np.abs(colours[index] - usual).max(axis=1) > 0.12)
        blurred = np.log(np.quantile(sharpness[near], 0.8) / sharpness[index])
        shut = 1 - eyes[index] / np.quantile(eyes[near], 0.8)
        found.append(np.maximum([covered / 0.12, blurred / 0.15, shut / 0.25, mouth[index] / 0.2], 0).sum())
    return np.array(found)


def choose_frames(tracks: Sequence[Sequence[Sighting]]) -> list[Sighting]:
    """Greedy farthest-point sampling of the angles. The first is a frontal one of the longest track.

    The other tracks may be of other people, so they are used only for angles that the longest lacks.
    """
    main, *others = sorted(tracks, key=len, reverse=True)
    sightings = [*main, *(each for track in others for each in track)]
    cost, in_main = flaws(sightings), np.arange(len(sightings)) < len(main)
    angles = np.array([each.face.angles[:2] for each in sightings])
    times = np.array([each.seconds for each in sightings])
    chosen = [int((cost + np.hypot(*(angles * (1, 0.5)).T) / _DEGREES_PER_FLAW)[in_main].argmin())]
    while len(chosen) < _MOST_FRAMES:
        apart = np.linalg.norm(angles[:, None] - angles[chosen], axis=2).min(axis=1)
        usable = cost < cost[chosen[0]] + _WORST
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
            int(np.where(pool, np.minimum(apart, _FAR_ANGLE) / _DEGREES_PER_FLAW - cost, -np.inf).argmax())
        )
    return [sightings[index] for index in chosen]
