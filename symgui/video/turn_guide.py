"""Talks somebody before a live camera through a turn of the head, and picks a frame at each angle."""

from typing import Literal, NamedTuple

import numpy as np

from symgui.io.video_file import Frame
from symgui.landmarks.detector.faces import DetectedFace, refind_face
from symgui.photo.photo import Photo
from symgui.video.coaching import Advice, advise
from symgui.video.frame_choice import DEGREES_PER_FLAW, flaws
from symgui.video.tracking import Sighting, Tracker

Pose = Literal["ahead", "left", "right"]
"""As the person would say it. Their left is the right of a picture that is not mirrored."""
_AIMS: dict[Pose, float] = {"ahead": 0.0, "left": 45.0, "right": -45.0}
"""Degrees of yaw."""
_FRONTAL, _TURNED, _WORTH_HAVING = 14.0, 26.0, 15.0
"""Degrees: up to which a face looks ahead; from which it has turned; from which half a turn is kept."""
_HOLD_SECONDS: dict[Pose, float] = {"ahead": 2.0, "left": 0.7, "right": 0.7}
"""The first is longer, so that the visitor can settle."""
PATIENCE_SECONDS = 8.0
"""After which a pose that has not been struck is given up."""
GONE_SECONDS = 3.0
_FAULT_SECONDS = 0.6
"""For which a fault must last before it is mentioned. A blink hides the eyes' whites, but not for so long."""
_SEARCH_SECONDS = 0.3
_MOST_HELD = 12


class Prompt(NamedTuple):
    pose: Pose | None
    """None while nobody is there."""
    holding: bool = False
    """A pose that is wanted has been struck."""
    taken: int = 0
    advice: Advice | None = None
    """The first photo waits for it to be followed, but not for ever."""


class _Look(NamedTuple):
    seen: Sighting
    photo: Photo

    @property
    def yaw(self) -> float:
        return float(self.seen.face.angles[0])


class TurnGuide:
    """Either side is taken whenever it is shown, so it does no harm to mix up left and right."""

    def __init__(self) -> None:
        self._tracker = Tracker(_SEARCH_SECONDS)
        self._last_seen: float | None = None
        self._held: list[_Look] = []
        self._start_over(0.0)

    @property
    def finished(self) -> bool:
        return not self._wanted

    def add(self, frame: Frame) -> Prompt:
        seen = self._tracker.add(frame)
        self._tracker.tracks[:] = [track[-1:] for track in self._tracker.tracks[-1:]]
        if self._last_seen is None or (seen is None and frame.seconds - self._last_seen > GONE_SECONDS):
            self._start_over(frame.seconds)  # Whoever comes next may be somebody else.
            self._last_seen = None
        if seen:
            self._last_seen = frame.seconds
            self._consider(_Look(seen, frame.photo))
        elif self._last_seen is None:
            return Prompt(None)
        else:
            self._held = []
        return Prompt(next(iter(self._wanted), None), bool(self._held), len(self._shots), self._advice)

    def shots(self) -> list[tuple[Photo, DetectedFace]]:
        """The frontal one first, each with points that are good enough to fit."""
        return [(photo, refind_face(photo, seen.face) or seen.face) for seen, photo in self._shots]

    def _start_over(self, seconds: float) -> None:
        self._wanted: list[Pose] = list(_AIMS)
        self._shots: list[_Look] = []
        self._ask_next(seconds)

    def _ask_next(self, seconds: float) -> None:
        self._asked_at = self._struck_at = seconds
        self._held = []
        self._nearest: _Look | None = None
        self._advice: Advice | None = None
        self._faultless_at = seconds

    def _consider(self, look: _Look) -> None:
        now, asked, pose = look.seen.seconds, self._wanted[0], _pose_at(look.yaw)
        if self._nearest is None or abs(look.yaw - _AIMS[asked]) <= abs(self._nearest.yaw - _AIMS[asked]):
            self._nearest = look
        fault = advise(look.photo, look.seen.face) if pose == asked == "ahead" else None
        self._faultless_at = self._faultless_at if fault else now
        self._advice = fault if now - self._faultless_at >= _FAULT_SECONDS else None
        is_wanted = pose in (self._wanted if self._shots else [asked]) and not self._advice
        if not (is_wanted and self._held and _pose_at(self._held[0].yaw) == pose):
            self._held, self._struck_at = [], now
            if now - self._asked_at > PATIENCE_SECONDS:
                self._settle(asked, self._nearest if self._adds_an_angle(self._nearest) else None, now)
                return
        if pose is None or not is_wanted:
            return
        self._held = [*self._held[-_MOST_HELD:], look]
        if now - self._struck_at >= _HOLD_SECONDS[pose]:
            misses = np.abs(np.array([each.yaw for each in self._held]) - _AIMS[pose])
            costs = flaws([each.seen for each in self._held]) + misses / DEGREES_PER_FLAW
            self._settle(pose, self._held[costs.argmin()], now)

    def _adds_an_angle(self, look: _Look) -> bool:
        return all(abs(look.yaw - shot.yaw) >= _WORTH_HAVING for shot in self._shots)

    def _settle(self, pose: Pose, shot: _Look | None, seconds: float) -> None:
        self._wanted.remove(pose)
        self._shots += [shot] if shot else []
        self._ask_next(seconds)


def _pose_at(yaw: float) -> Pose | None:
    if abs(yaw) <= _FRONTAL:
        return "ahead"
    return None if abs(yaw) < _TURNED else "left" if yaw > 0 else "right"
