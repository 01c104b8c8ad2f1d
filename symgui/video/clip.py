"""From a video file to the frames that make one head, and their joint fit."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from symgui.analysis.head import FittedView, Head
from symgui.errors import InputError
from symgui.fitting.pipeline import fit_views
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult, Progress
from symgui.io.video_file import Frame, open_video
from symgui.landmarks.detector.faces import DetectedFace, refind_face
from symgui.photo.photo import Photo
from symgui.runtime.progress import Report, unreported
from symgui.video.frame_choice import choose_frames
from symgui.video.tracking import Tracker

_LOOKS, _LOOK_SECONDS = 100, (0.1, 0.3)
"""About how many frames are looked at, and the limits of the time between two."""
_SEARCHES, _SEARCH_SECONDS = 12, (0.5, 2.0)
"""Likewise for searches of the whole frame, while no face is followed."""
_WORST_L1 = 1.5
"""Times the frames' median. Past it, something covers the face."""


class Clip(NamedTuple):
    """The most frontal frame comes first."""

    frames: list[Frame]
    requests: list[FitRequest]
    results: list[FitResult]
    notes: list[str]


def fit_clip(
    path: Path,
    request_for: Callable[[Photo, DetectedFace], FitRequest],
    report: Report = unreported,
    on_progress: Callable[[list[Progress]], None] = lambda steps: None,
) -> Clip:
    """Frames that the fit shows to be of somebody else, or covered, are left out. `report` may cancel."""
    faces, notes = _track(path, report)
    frames = read_frames(path, faces, lambda _, fraction: report("Reading frames", 0.5 + 0.1 * fraction))
    requests = [
        request_for(frame.photo, refind_face(frame.photo, faces[frame.number]) or faces[frame.number])
        for frame in frames
    ]

    def fitted(start: float) -> Head:
        def advance(steps: list[Progress]) -> None:
            report("Fitting", start + 0.2 * steps[0].stage / len(requests[0].inputs.recipe.stages))
            on_progress(steps)

        try:
            results = fit_views(requests, advance)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        return Head(requests[0].model, list(map(FittedView, (each.photo for each in requests), results)))

    head = fitted(0.6)
    same = head.same_person[0]
    assessments = [head.assessment(result, alone=True) for result in head.results]
    usual = np.median([each.l1_visible for each in compress(assessments, same)])
    sound = same & [not each.doubts and each.l1_visible < _WORST_L1 * usual for each in assessments]
    if not (kept := sound if sound.any() else same).all():
        frames, requests = list(compress(frames, kept)), list(compress(requests, kept))
        head = fitted(0.8)
    if not same.all():
        notes.append("frames that seem to show somebody else were left out")
    order = sorted(
        range(len(frames)), key=lambda view: np.hypot(*head.results[view].parameters.camera.angles[:2])
    )
    results = [_with_costs_in(order, head.results[view]) for view in order]
    return Clip([frames[view] for view in order], [requests[view] for view in order], results, notes)


def _with_costs_in(order: Sequence[int], result: FitResult) -> FitResult:
    steps = (
        replace(step, view_costs=tuple(step.view_costs[view] for view in order)) for step in result.history
    )
    return replace(result, history=tuple(steps))


def read_frames(path: Path, numbers: Collection[int], report: Report = unreported) -> list[Frame]:
    """In the order of `numbers`. Seeking is not exact in every file, so the video is played up to them."""
    found, last = {}, max(numbers)

    def wanted(number: int, _: float) -> bool:
        report("Reading frames", min(number / (last + 1), 1))
        return number in numbers

    with open_video(path) as video:
        for frame in video.frames(wanted):
            found[frame.number] = frame
            if found.keys() == set(numbers):
                return [found[number] for number in numbers]
    raise InputError(f"{path}: has no frame {max(set(numbers) - found.keys())}")


def _track(path: Path, report: Report) -> tuple[dict[int, DetectedFace], list[str]]:
    """The face in each chosen frame, by its number, and what the user should know."""
    with open_video(path) as video:
        step, due = float(np.clip(video.seconds / _LOOKS, *_LOOK_SECONDS)), 0.0
        tracker = Tracker(float(np.clip(video.seconds / _SEARCHES, *_SEARCH_SECONDS)))

        def is_due(_: int, seconds: float) -> bool:
            report("Following the face", 0.5 * seconds / max(video.seconds, seconds + 1))
            return seconds >= due

        for frame in video.frames(is_due):
            due = frame.seconds + 0.99 * step  # Times are rounded, and must not skip a frame for that.
            tracker.add(frame)
    cut = f"it is cut off after {video.seconds_read:.1f} of {video.seconds:.1f} seconds"
    if not tracker.tracks:
        raise InputError(f"{path}: no face was found in the video{f', and {cut}' * video.ended_early}")
    notes = [f"{cut}, so only that part was used"] * video.ended_early
    notes += ["it shows several faces, and the largest was followed"] * tracker.saw_others
    return {each.number: each.face for each in choose_frames(tracker.tracks)}, notes
