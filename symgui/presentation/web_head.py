"""One HTML file in which the head turns under a finger. It holds all that it needs, and no name or photo."""

import hashlib
from base64 import b64encode
from dataclasses import replace
from importlib.resources import files
from string import Template

import msgspec
import numpy as np

from symgui.arrays import Array
from symgui.io.export.glb import split_at_seams
from symgui.io.export.picture_file import jpeg_address, png_bytes
from symgui.presentation.edits import Play, gesture_amount, gesture_expressions
from symgui.presentation.face import ExportedFace
from symgui.presentation.looks import Bust, InTheRoom, neck_opacity
from symgui.presentation.views import BACKDROP, portrait, studio_scene
from symgui.render.orbit import Orbit
from symgui.render.scene import Scene
from symgui.render.surface import Surface

_STILL_SIDE = 512
_GESTURES = {"blink": 1.0, "smile": 0.7}


def web_head_html(face: ExportedFace) -> str:
    """The light is worked out here, for each vertex, and turns with the head."""
    model, scene = face.model, studio_scene(face)
    camera = (
        Orbit(frontal=1.0).around(scene).camera(model, face.parameters.camera, (_STILL_SIDE, _STILL_SIDE))
    )
    # A bust hides the back of its neck from the one viewpoint. The page culls it instead.
    surface = replace(
        Bust(InTheRoom(face.texture))(scene, scene.seen_by(camera)), opacity=neck_opacity(model)
    )
    sources, uvs, triangles = split_at_seams(model)
    moves = np.hstack([_gesture(scene, gesture) for gesture in _GESTURES])
    parts = [_part(scene.vertices, moves, surface, sources, uvs, triangles)]
    shown, hair = scene.vertices[np.asarray(surface.opacity) > 0.5], scene.hair
    if hair and surface.hair and len(hair.triangles):
        vertices, used = hair.on(scene.vertices), hair.used
        corners = np.searchsorted(used, hair.triangles)
        parts.append(_part(vertices, moves[hair.roots], surface.hair, used, hair.uvs[used], corners))
        shown = np.vstack([shown, vertices[used]])
    low, high = shown.min(axis=0), shown.max(axis=0)
    head = {
        "parts": parts,
        "middle": ((low + high) / 2).tolist(),
        "size": (high - low).tolist(),
        "distance": camera.distance,
        "sway": hair.turn if hair else (-35, 35),
    }
    page, script = (
        files(__package__).joinpath(f"web_head.{end}").read_text("utf-8") for end in ("html", "js")
    )
    return Template(page).substitute(
        backdrop="rgb({}, {}, {})".format(*BACKDROP),
        hint="Drag to turn it." + " Tap for a smile." * bool(gesture_expressions(model, "smile")),
        still=_picture(portrait(face, _STILL_SIDE)),
        head=msgspec.json.encode(head).decode(),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _gesture(scene: Scene, gesture: str) -> Array:
    """(V, 3) millimetres to the gesture, or out of a smile that is there already."""
    smiling = gesture == "smile" and gesture_amount(scene.model, scene.parameters, gesture) > 0.5
    made = Play(gestures={gesture: 0.0 if smiling else _GESTURES[gesture]}).apply(
        scene.model, scene.parameters
    )
    return Scene(scene.model, made, like=scene).vertices - scene.vertices


def _part(
    vertices: Array, moves: Array, surface: Surface, sources: Array, uvs: Array, triangles: Array
) -> dict[str, object]:
    """Its columns are in the order of the script's `ATTRIBUTES`. msgspec writes bytes as base 64."""
    recess = np.broadcast_to(surface.recess, len(vertices))
    columns = np.column_stack([vertices, recess, moves, surface.columns(len(vertices))])[sources]
    assert surface.texture is not None
    return {
        "vertices": np.column_stack([columns, uvs]).astype("<f4").tobytes(),
        "triangles": triangles.astype("<u4").tobytes(),
        "mixing": surface.mixing.T.ravel().tolist(),
        "texture": _picture(surface.texture),
    }


def _picture(pixels: Array) -> str:
    if pixels.shape[2] == 3:
        return jpeg_address(pixels)
    return f"data:image/png;base64,{b64encode(png_bytes(pixels)).decode()}"
