"""Anti-aliased pictures of the head, drawn as the window draws it but with no need of a display."""

from dataclasses import replace

import cv2
import numpy as np

from symgui.appearance.relight import Relighting
from symgui.arrays import Array
from symgui.photo.photo import Photo
from symgui.presentation.face import ExportedFace
from symgui.presentation.looks import Bust, InTheRoom, Mask
from symgui.render.camera import Camera
from symgui.render.cpu_painter import CpuPainter
from symgui.render.lamps import even_light, in_white_light, lamp
from symgui.render.lighting import Light, direction_from_angles
from symgui.render.orbit import Orbit
from symgui.render.picture import bounding_window
from symgui.render.scene import Scene
from symgui.render.supersampling import covered_box, supersample
from symgui.render.surface import Look

BACKDROP = (112, 121, 136)
"""Midway, so that dark skin stands out from it as well as light skin."""
_SAMPLES = 1.5
_STUDIO_ANGLES = np.array([-25.0, 20.0])


def draw(scene: Scene, look: Look, camera: Camera, behind: Array | None = None) -> Array:
    """RGB uint8 of `camera`'s size: the head over the picture `behind`, or over the backdrop."""
    picture = np.full((*camera.size[::-1], 3), BACKDROP, np.uint8) if behind is None else behind.copy()
    seen = scene.seen_by(camera)
    surface = look(scene, seen)
    corner, extent = box = covered_box(seen, surface, np.array(camera.size))
    # Over a photo only the face shows, and none of it from behind.
    head = supersample(CpuPainter(), seen, surface, box, _SAMPLES, backs=behind is None)
    patch = picture[corner[1] :, corner[0] :][: extent[1], : extent[0]]
    showing = cv2.cvtColor(255 - head[..., 3], cv2.COLOR_GRAY2RGB)
    patch[:] = cv2.add(cv2.cvtColor(head, cv2.COLOR_RGBA2RGB), cv2.multiply(patch, showing, scale=1 / 255))
    return picture


def studio_scene(face: ExportedFace, light: Light | None = None) -> Scene:
    """The head with its hair in white light: that of its play, or else `light`, or else a soft one."""
    light = (
        (face.figure.parameters.light if face.figure else light)
        or face.light
        or even_light(face.parameters.light).towards(direction_from_angles(_STUDIO_ANGLES))
    )
    _ = face.bust.normals, face.bust.albedo
    return Scene(face.model, in_white_light(replace(face.bust.parameters, light=light)), face.bust, face.hair)


def portrait(face: ExportedFace, side: int, yaw: float = 0.0, light: Light | None = None) -> Array:
    """The level head in its own skin, turned by `yaw` degrees under a light that stays put."""
    scene = studio_scene(face, light)
    camera = (
        Orbit(yaw=yaw, frontal=1.0).around(scene).camera(face.model, face.parameters.camera, (side, side))
    )
    return draw(scene, Bust(InTheRoom(face.texture)), camera)


def frontal(face: ExportedFace) -> Array:
    return portrait(face, 1024, light=face.light or even_light(face.parameters.light))


def relit(face: ExportedFace) -> Array:
    """The whole photo. With no light chosen, a lamp shines from the side that the photo's light is not on."""
    fitted = face.parameters.light
    opposite = direction_from_angles(np.array([45.0 if fitted.direction[0] < 0 else -45.0, 20.0]))
    head = face.head
    relighting = Relighting(face.model, face.photo, face.parameters, head.albedo, head.bare_skin(face.result))
    return relighting.under(face.light or lamp(fitted, opposite))


class CloseUp:
    """A square of the photo around the face: its `pixels`, `side` across, and the camera for it."""

    def __init__(self, scene: Scene, photo: Photo, side: int, margin: float = 0.15) -> None:
        rows, columns = bounding_window(scene, scene.model.face_mask)
        low, high = np.array([(columns.start, rows.start), (columns.stop, rows.stop)])
        span = max(round((1 + 2 * margin) * (high - low).max()), 1)
        self._corner, self._zoom, self._side = (low + high - span) // 2, side / span, side

        self.pixels = np.full((side, side, 3), BACKDROP, np.uint8)
        within = np.clip([self._corner, self._corner + span], 0, photo.size)
        (left, top), (right, bottom) = within
        (x0, y0), (x1, y1) = np.round((within - self._corner) * self._zoom).astype(int)
        if x1 > x0 and y1 > y0:
            cut = photo.pixels[top:bottom, left:right]
            smoothing = cv2.INTER_AREA if self._zoom < 1 else cv2.INTER_CUBIC
            self.pixels[y0:y1, x0:x1] = cv2.resize(cut, (x1 - x0, y1 - y0), interpolation=smoothing)

    def camera(self, whole: Camera) -> Camera:
        return whole.zoomed(self._zoom, tuple(self._corner), (self._side, self._side))

    def overlaid(self, scene: Scene, look: Look) -> Array:
        """The face alone, drawn in its place on the photo."""
        return draw(scene, Mask(look), self.camera(scene.parameters.camera), self.pixels)
