"""The frames of the turntable and of the story of the fit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from symgui.arrays import Array
from symgui.presentation.face import ExportedFace
from symgui.presentation.looks import Bust, ClayToSkin
from symgui.presentation.story import Story, eased
from symgui.presentation.views import CloseUp, draw, portrait
from symgui.render.orbit import Orbit
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene

FRAME_MILLISECONDS = 80
"""GIF counts in hundredths of a second."""

_TURN_SECONDS = 6.08
_TURNTABLE_SIDE = 512
_STORY_SIDE = 360
_CAPTION_HEIGHT = 72
_STORY_YAW = -28.0
_FADE_SECONDS = 0.64
_SWAY_SECONDS = 4.16
"""The turn and the sway are an even number of frames, so that the way back repeats the way out."""
_LAST_WORDS = (
    "One photo, a whole head",
    "The photo's own skin is laid on the head, with its shadows taken out.",
)


@dataclass(frozen=True)
class Film:
    seconds: float
    frame_at: Callable[[float], Array]
    """RGB uint8, of one even size, for a time from 0 to `seconds`."""

    @property
    def times(self) -> Array:
        return np.arange(0, round(1000 * self.seconds), FRAME_MILLISECONDS) / 1000


def turntable(face: ExportedFace) -> Film:
    """From side to side, as far as the photos show the hair. A bare head turns all the way round."""

    turned = _turned(face, _TURNTABLE_SIDE)

    def frame_at(seconds: float) -> Array:
        angle = 2 * np.pi * seconds / _TURN_SECONDS
        yaw = face.hair.turn[1] * np.sin(angle) if face.hair else np.degrees(angle - 0.65 * np.sin(angle))
        return turned(yaw)

    return Film(_TURN_SECONDS, frame_at)


def story(face: ExportedFace) -> Film:
    """The fit on the photo beside the head from one side, stage by stage, and then the finished head."""
    telling, close_up = Story(face.result), CloseUp(face.scene, face.photo, _STORY_SIDE)
    side_view, turned = Orbit(yaw=_STORY_YAW, frontal=1.0), _turned(face, _STORY_SIDE)

    # Each stage ends with a rest, in which nothing needs drawing again.
    @lru_cache(maxsize=4)
    def pictures(parameters: Parameters, skin: float) -> Array:
        scene, look = Scene(face.model, parameters), ClayToSkin(skin)
        camera = side_view.camera(face.model, parameters.camera, (_STORY_SIDE, _STORY_SIDE))
        return np.hstack([close_up.overlaid(scene, look), draw(scene, Bust(look), camera)])

    def frame_at(seconds: float) -> Array:
        moment, after = telling.at(seconds), seconds - telling.duration
        fitting = pictures(moment.parameters, moment.skin)
        if after < 0:
            return _captioned(fitting, moment.title, moment.caption)
        yaw = _STORY_YAW * np.cos(2 * np.pi * max(after - _FADE_SECONDS, 0) / _SWAY_SECONDS)
        finished = np.hstack([close_up.pixels, turned(yaw)])
        fraction = eased(after / _FADE_SECONDS)
        return _captioned(cv2.addWeighted(fitting, 1 - fraction, finished, fraction, 0), *_LAST_WORDS)

    return Film(telling.duration + _FADE_SECONDS + _SWAY_SECONDS, frame_at)


def _turned(face: ExportedFace, side: int) -> Callable[[float], Array]:
    """The portrait for a yaw, which is drawn only once."""
    _ = face.hair  # Before several threads ask for it at once.
    drawn = cache(partial(portrait, face, side))
    return lambda yaw: drawn(round(float(yaw), 6))


def _captioned(pictures: Array, title: str, caption: str) -> Array:
    return np.vstack([pictures, _caption_strip(pictures.shape[1], title, caption)])


@lru_cache(maxsize=2)
def _caption_strip(width: int, title: str, caption: str) -> Array:
    strip = Image.new("RGB", (width, _CAPTION_HEIGHT), "#262930")
    pen = ImageDraw.Draw(strip)
    pen.text((width / 2, 23), title, "white", ImageFont.load_default(22), "mm")
    pen.text((width / 2, 52), caption, "#c9ced8", ImageFont.load_default(16), "mm")
    return np.asarray(strip)
