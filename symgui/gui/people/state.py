"""What is said of each of a person's views, and of them all."""

from collections.abc import Sequence
from dataclasses import dataclass

from symgui.analysis.coverage import missing_angle
from symgui.analysis.head import ANOTHER_IS, SOMEBODY_ELSE
from symgui.gui.session.session import Session
from symgui.gui.wording import listed
from symgui.project.document import Face, FaceRef
from symgui.project.people import joint_views
from symgui.project.triage import OUTDATED, can_be_fitted


@dataclass(frozen=True)
class ViewFacts:
    ref: FaceRef
    face: Face
    number: int | None
    """Among those that are fitted together, from 1, as in the plot of cost by view."""
    yaw: float | None
    obstacle: str
    """Why it cannot take part."""

    @property
    def doubts(self) -> tuple[str, ...]:
        """Its own. That another photo shows somebody else is said of that photo."""
        doubts = self.face.verdict.doubts if self.face.verdict and self.number else ()
        return tuple(doubt for doubt in doubts if doubt != ANOTHER_IS)


def describe_views(session: Session) -> list[ViewFacts]:
    people, document = session.people, session.document
    numbers = {ref: number for number, ref in enumerate(joint_views(document, session.face_ref), 1)}
    views = []
    for ref, result in people.results.items():
        face = document.face(ref) or Face()
        obstacle = people.problems.get(ref.photo, "").removeprefix(f"{ref.photo.name}: ")
        obstacle = obstacle or (OUTDATED if face.outdated else face.failure)
        if not (obstacle or can_be_fitted(face) or people.loading):
            obstacle = "has too few anchors. Press Detect, or place them in Annotate."
        yaw = float(result.parameters.camera.angles[0]) if result else None
        views.append(ViewFacts(ref, face, numbers.get(ref), yaw, obstacle))
    return views


def advice(views: Sequence[ViewFacts]) -> tuple[str, str]:
    """The most pressing thing to say, and its ink."""
    used = [view for view in views if not view.face.left_out]
    if strangers := [view.ref.photo.name for view in used if SOMEBODY_ELSE in view.doubts]:
        return f"This may be somebody else: {listed(strangers)}. If so, untick it to leave it out.", "warning"
    for view in used:
        if view.obstacle or view.doubts:
            return f"{view.ref.photo.name}: {view.obstacle or view.doubts[0]}", "warning"
    yaws = [view.yaw for view in used if view.yaw is not None]
    if not used:
        return "Every photo is left out. Tick those that the head should be fitted to.", "warning"
    if len(yaws) < len(used):
        return f"{len(views)} photos of one person. Fit makes one head of the ticked ones.", "muted"
    if angle := missing_angle(yaws):
        return f"A photo {angle} would help this head most.", "muted"
    return "The photos show this head from every angle that helps.", "muted"
