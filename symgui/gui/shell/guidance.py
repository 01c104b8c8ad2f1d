"""What is going on and what to do next, in one sentence."""

from dataclasses import dataclass
from typing import Literal

from symgui.gui.session.session import Session
from symgui.landmarks.anchors import FEWEST_ANCHORS
from symgui.project.triage import OUTDATED, can_be_fitted

_WITH_A_TOOL = {
    "three clicks": "Click both eyes and the mouth to replace the anchors.",
    "point by point": "Click where the guide face shows, to place the anchors in turn.",
    "ruler": "Two clicks and a length set the photo's scale. The anchors stay.",
    "exclude": "Paint over what the fit should leave out. The anchors stay.",
    "include": "Paint over what the fit should take for skin. The anchors stay.",
}


@dataclass(frozen=True)
class Step:
    text: str
    tone: Literal["muted", "good", "warning"] = "muted"
    more: str = ""


def next_step(session: Session) -> Step:
    workspace = session.view.workspace
    if session.models.problem:
        return Step(session.models.problem, "warning")
    if (clip := session.footage.reading) and workspace != "Present":
        return Step(f"Choosing the best frames of {clip.name}, and fitting one head to them…")
    if session.path is None:
        return Step("" if workspace == "Present" else "Open a photo or a folder, or try a sample.")
    if session.selection.photo_problem:
        advice = "" if session.path.exists() else ". If it has moved, use File > Locate Moved Photos."
        return Step(
            f"{session.selection.photo_problem.replace(str(session.path), session.path.name)}{advice}",
            "warning",
        )
    if workspace == "Present":
        return Step("")
    if step := _while_busy(session):
        return step
    if session.document.blind:
        return Step("You are working blind. Place each point, then press Enter to check the face and go on.")
    face = session.face
    if failure := OUTDATED if face.outdated else face.failure:
        return Step(failure[:1].upper() + failure[1:], "warning")
    if not can_be_fitted(face):
        return Step(f"Press Detect, or place the anchors in Annotate: a fit needs {FEWEST_ANCHORS}.")
    return _for_annotator(session) if workspace == "Annotate" else _for_researcher(session)


def _while_busy(session: Session) -> Step | None:
    fitting, playback, display, step = (
        session.fitting,
        session.playback,
        session.display,
        session.display.step,
    )
    if session.photo is None:
        return Step("Reading the photo…")
    if session.detection.searching:
        return Step("Looking for faces…")
    if fitting.state == "waiting":
        return Step("Reading this person's photos…" if session.people.loading else "Loading the face model…")
    if fitting.state == "running" and not (step or fitting.warm):
        return Step(
            "Fitting… The first fit after installing also compiles its code, which takes some seconds."
        )
    if not (fitting.running or display.position is not None):
        return None
    names = [stage.name for stage in display.recipe.stages]
    stage = f"Stage {step.stage + 1} of {len(names)}: {names[step.stage]}." if step else "Fitting…"
    if "paused" in (fitting.state, playback.state):
        return Step(f"{stage} Paused: F7 goes on by a step, F8 by a stage, and F6 resumes.")
    return Step(
        f"{stage} Space, or a click on the pictures, skips to the result."
        if playback.state == "playing"
        else stage
    )


def _for_annotator(session: Session) -> Step:
    if (mode := session.view.anchor_mode) in _WITH_A_TOOL:
        return Step(f"{_WITH_A_TOOL[mode]} Esc goes back to adjusting them.")
    if doubted := _doubted(session):
        return doubted
    if not session.face.checked:
        if session.view.group_on_show:
            return Step("There are several faces. Click one to enlarge it, or press Enter for the first.")
        return Step("Drag any anchor that is off, then press Enter to mark the face as checked and go on.")
    if session.selection.neighbour(1):
        return Step("Checked. Page Down shows the next photo.", "good")
    return Step("Checked. Save the landmarks from the Anchors menu, or go to Fit.", "good")


def _for_researcher(session: Session) -> Step:
    face, fitting = session.face, session.fitting
    if face.fit is None:
        return Step("The anchors are ready. Press Fit.")
    if stale := fitting.plan.stale:
        return Step(f"Stale from stage {stale.stage + 1}: {stale.reason}. Press Fit.", "warning")
    if fitting.plan.next_stage < len(session.document.recipe.stages):
        return Step(f"The fit has not finished stage {fitting.plan.next_stage + 1}. Press Fit to carry on.")
    if face.verdict is None:
        return Step("Checking the fit…")
    if doubted := _doubted(session):
        return doubted
    error = f", L1 on skin {face.verdict.l1:.1f}"
    advice = "Scrub the timeline, change a weight, or go to Present."
    count = face.fit.result.view_count
    alone = " by itself" if session.people.members else ""
    how = f" {count} photos together" if count > 1 else alone
    return Step(f"Fitted{how} in {face.fit.result.seconds:.1f} s{error}. {advice}", "good")


def _doubted(session: Session) -> Step | None:
    verdict = session.face.verdict
    if verdict is None or not verdict.doubts or session.fitting.plan.stale:
        return None
    # Beside the offer's button there is room only for the first clause.
    offered = (assessment := session.display.assessment) and assessment.offer
    words = f"{verdict.doubts[0].partition(':')[0]}." if offered else verdict.doubts[0]
    return Step(f"Doubtful. {words}", "warning", "\n".join(verdict.doubts))
