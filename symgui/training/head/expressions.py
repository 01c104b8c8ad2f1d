"""The blend shapes, mixed from ARKit face units: ICT-FaceKit's for smiles, and MakeHuman's for the rest."""

import numpy as np
from scipy.spatial.transform import Rotation

from symgui.arrays import Array
from symgui.model.morphable import Expressions
from symgui.training.head.makehuman import MakeHuman
from symgui.training.head.mesh import HeadMesh

_MIXES: dict[str, tuple[float, dict[str, float]]] = {
    "smile": (0.35, {"mouthSmile": 1}),
    "grin": (0.4, {"mouthSmile": 0.7, "mouthUpperUp": 0.4, "mouthLowerDown": 0.6}),
    "jaw_open": (0.1, {"jawOpen": 1}),
    "blink": (0.35, {"eyeBlink": 1}),
    "gaze_left": (0.3, {"eyeLookOutLeft": 1, "eyeLookInRight": 1}),
    "gaze_right": (0.3, {"eyeLookInLeft": 1, "eyeLookOutRight": 1}),
    "gaze_up": (0.2, {"eyeLookUp": 1}),
    "gaze_down": (0.25, {"eyeLookDown": 1}),
    "squint": (0.25, {"eyeSquint": 1}),
    "eyes_wide": (0.15, {"eyeWide": 1}),
    "wink_left": (0.05, {"eyeBlinkLeft": 1}),
    "wink_right": (0.05, {"eyeBlinkRight": 1}),
    "brows_down": (0.15, {"browDown": 1}),
    "brows_inner_up": (0.15, {"browInnerUp": 1}),
    "brows_outer_up": (0.15, {"browOuterUp": 1}),
    "upper_lip_up": (0.2, {"mouthUpperUp": 1}),
    "lower_lip_down": (0.25, {"mouthLowerDown": 1}),
    "smirk_left": (0.1, {"mouthSmileLeft": 1}),
    "smirk_right": (0.1, {"mouthSmileRight": 1}),
    "frown": (0.12, {"mouthFrown": 1}),
    "mouth_stretch": (0.2, {"mouthStretch": 1}),
    "pucker": (0.12, {"mouthPucker": 1}),
    "funnel": (0.1, {"mouthFunnel": 1}),
    "lips_in": (0.1, {"mouthRollLower": 1, "mouthRollUpper": 1}),
    "sneer": (0.12, {"noseSneer": 1}),
}
"""How large each usually is in photos, and its face units. A unit that names no side stands for both."""

_SCANNED = ("mouthSmile", "mouthUpperUp", "mouthLowerDown", "mouthStretch")
"""What an artist's smile gets wrong, a fit puts into the identity. Lids and jaw stay MakeHuman's, which suit
its eyeballs and teeth."""

_GAZE_TURNS = {
    "gaze_left": (0, 25, 0),
    "gaze_right": (0, -25, 0),
    "gaze_up": (-15, 0, 0),
    "gaze_down": (20, 0, 0),
}
_LOWER_TEETH_PROXY = slice(14992, 15060)


def build_expressions(
    human: MakeHuman, mesh: HeadMesh, controls: Array, scanned: dict[str, Array]
) -> Expressions:
    """Blend shapes for the neutral head whose control points are `controls` (C, 3)."""
    units = human.targets("faceunits/*")
    for stem in _SCANNED:
        left = (scanned[f"{stem}Left"][..., None] + mesh.mirrored(scanned[f"{stem}Right"][..., None])) / 2
        for side, skin in (("Left", left), ("Right", mesh.mirrored(left))):
            units[stem + side] = np.zeros(human.vertices.shape, np.float32)
            units[stem + side][mesh.kept] = skin[: len(mesh.kept), :, 0]
    basis = np.zeros((*controls.shape, len(_MIXES)))
    for offsets, (name, (_, mix)) in zip(np.moveaxis(basis, 2, 0), _MIXES.items(), strict=True):
        body = np.sum(
            [
                share * unit
                for stem, share in mix.items()
                for key, unit in units.items()
                if key.startswith(stem)
            ],
            axis=0,
        )
        offsets[: len(mesh.kept)] = body[mesh.kept]
        jaw = mesh.piece_controls("lower_teeth")
        offsets[jaw] = _turned_with(
            human.vertices[_LOWER_TEETH_PROXY], body[_LOWER_TEETH_PROXY], controls[jaw]
        )
        for side in ("right", "left") if name in _GAZE_TURNS else ():
            eyeball = mesh.piece_controls(f"{side}_eyeball")
            steps = controls[eyeball] - controls[eyeball][0]
            offsets[eyeball] = Rotation.from_rotvec(_GAZE_TURNS[name], degrees=True).apply(steps) - steps
    deviations = np.array([deviation for deviation, _ in _MIXES.values()])
    return Expressions(tuple(_MIXES), mesh.refine(basis).astype(np.float32), deviations)


def _turned_with(proxy: Array, offsets: Array, points: Array) -> Array:
    """The offsets of `points` under the affine map that moves `proxy` by `offsets`."""
    affine = np.linalg.lstsq(np.column_stack([proxy, np.ones(len(proxy))]), offsets)[0]
    return points @ affine[:3] + affine[3]
