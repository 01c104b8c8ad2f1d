"""What is measured of a finished fit."""

from dataclasses import dataclass

from symgui.analysis.doubts.doubt import Doubt, Offer
from symgui.analysis.doubts.judge import doubt_fit
from symgui.analysis.doubts.patch import Patch
from symgui.analysis.identity import identity_vector
from symgui.analysis.metrics import Comparison, compare
from symgui.annotation.landmark_fit import anchors_on_mesh
from symgui.appearance.view import View
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import albedo_asymmetry
from symgui.photo.photo import Photo
from symgui.runtime.one_core import one_core
from symgui.visibility.map import VisibilityMap


@dataclass(frozen=True, eq=False)
class Assessment(Comparison):
    visibility: VisibilityMap
    landmarks: Array
    """(68, 2) the fitted model's iBUG points in the photo."""
    landmarks_3d: Array
    """(68, 3) the same points on the mesh."""
    albedo_asymmetry: float
    coefficients: Array
    """The vector of Eq. 18."""
    identity: Array
    """Our best identity vector."""
    reasons: tuple[Doubt, ...]
    """Why the fit has probably failed, the likeliest first; empty if it looks sound."""

    @property
    def doubts(self) -> tuple[str, ...]:
        """`reasons` in words."""
        return tuple(doubt.text for doubt in self.reasons)

    @property
    def offer(self) -> Offer | None:
        """Where the detector sees the face, if the anchors are not on it."""
        return next((doubt.offer for doubt in self.reasons if doubt.offer), None)

    def __repr__(self) -> str:
        return f"<Assessment: L1 {self.l1:.2f}, {len(self.doubts)} doubts>"


@one_core()
def assess(model: MorphableModel, photo: Photo, result: FitResult, view: View | None = None) -> Assessment:
    """`view` is `View.of` the same, if that is at hand."""
    view = view or View.of(model, photo, result)
    parameters, scene, visibility = result.parameters, view.scene(model), view.visibility
    comparison = compare(scene, photo.pixels, visibility)
    landmarks_3d = anchors_on_mesh(scene, IBUG68)
    landmarks = parameters.camera.project(landmarks_3d)
    patch = Patch(scene, photo.pixels, comparison.reconstruction, landmarks, visibility)
    return Assessment(
        **vars(comparison),
        visibility=visibility,
        landmarks=landmarks,
        landmarks_3d=landmarks_3d,
        albedo_asymmetry=albedo_asymmetry(model, scene.albedo),
        coefficients=parameters.identity.coefficients(),
        identity=identity_vector(scene, photo, visibility),
        reasons=tuple(doubt_fit(scene, photo, result, landmarks, patch)),
    )
