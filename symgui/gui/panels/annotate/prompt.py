"""The line above the photo that says what to do next, with a button or two that do it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from symgui.gui.anchors.markers import readable
from symgui.gui.anchors.state import BRUSHES, Annotation
from symgui.gui.dialogs.remarks import annotator_of
from symgui.gui.widgets.controls import in_a_row
from symgui.gui.widgets.remark import Remark
from symgui.gui.wording import counted
from symgui.landmarks.schemes import ALL_NAMES
from symgui.project.document import Marking
from symgui.project.own_schemes import other_scheme
from symgui.project.proposals import lacks_scheme
from symgui.project.remarks import signature

_THREE_CLICKS = (
    "the centre of one eye",
    "the other eye, or on a profile the tip of the nose",
    "the middle of the mouth",
)
_NO_SCHEME = (
    "This photo's file needs its scheme: Open yours, or use From Landmarks.",
    "warning",
    ("Own Scheme",),
)
_MOST_BUTTONS = 3


def next_step(annotation: Annotation) -> tuple[str, str, tuple[str, ...]]:
    """The words, the name of their colour, and the actions that go with them."""
    session, mode, names, anchors = annotation.session, annotation.mode, annotation.names, annotation.anchors
    if session.photo is None:
        return "", "muted", ()
    if session.detection.searching:
        return "Looking for faces…", "muted", ()
    if mode == "three clicks" and session.entry and lacks_scheme(session.entry) and not annotation.clicks:
        return _NO_SCHEME
    if mode == "three clicks":
        done = len(annotation.clicks)
        start = "No face was found. " if session.face.failure and not (anchors or done) else ""
        return f"{start}Click {_THREE_CLICKS[done]} ({done + 1} of 3).", "accent", ("Point by Point",)
    if mode == "ruler":
        end = "the other end" if annotation.clicks else "one end"
        return f"Click {end} of a length that you know, such as on a ruler in the photo.", "accent", ()
    if mode == "point by point" and (name := annotation.wanted) in names:
        words = f"{annotation.scheme.note(name)} ({len(anchors)} of {len(names)} placed)"
        hint = "" if annotation.review() else ". Tab skips one that you cannot see"
        return words + hint, "accent", ("Work Blind" if annotation.blind else "Place the Rest",)
    if mode in BRUSHES:
        words = f"Blue is left out. Paint what to {mode}. Shift rubs out; [ and ] set the size."
        return words, "accent", ("Clear Brush Strokes",)
    if session.face.outdated:
        return "The photo has changed since this face was marked.", "error", ("Detect", "Checked, Next")
    if other := annotation.other:
        return _against(annotation, other)
    if annotation.blind and not session.face.checked:
        words = f"{len(anchors)} of {len(names)} placed. Proposals and others' points are hidden."
        return words, "muted", ("Work Blind", "Checked, Next")
    if mismatch := _against_scheme(annotation):
        return mismatch
    review = annotation.review()
    if review and review.swapped:
        return (
            f"Left and right are swapped on {len(review.swapped)} points.",
            "error",
            ("Swap Left and Right",),
        )
    if review and review.suspects and not (annotation.dragging or session.face.checked):
        listed = ", ".join(map(readable, review.suspects))
        return f"Far from the 3D face: {listed}", "warning", ("Doubtful Point", "Checked, Next")
    if missing := len(names) - len(anchors):
        return (
            f"{missing} of {len(names)} points are missing.",
            "warning",
            ("Point by Point", "Place the Rest"),
        )
    if session.face.checked:
        unsigned: tuple[str, ...] = () if annotator_of(session) else ("Your Name",)
        unsigned += ("Work Blind",) * annotation.blind
        return f"{signature(session.face)}.", "good", (*unsigned, "Next Photo")
    if outside := len(anchors.keys() - session.document.scheme_names):
        words = f"{counted(outside, 'point')} outside the project's scheme."
        return words, "muted", ("Remove Points Outside the Scheme", "Checked, Next")
    on_curve = any(name in curve.points for curve in annotation.curves for name in annotation.selected)
    return (
        _summary(annotation),
        "muted",
        ("Snap Curve to Edge" if on_curve else "Doubtful Point", "Checked, Next"),
    )


def _against_scheme(annotation: Annotation) -> tuple[str, str, tuple[str, ...]] | None:
    document, anchors = annotation.session.document, annotation.anchors
    if key := anchors and other_scheme(document, anchors):
        theirs, ours = replace(document, scheme=key).scheme_in_use, document.scheme_in_use
        words = f"This face is {theirs.title}, and the project {ours.title}."
        return words, "warning", ("Use This Face's Scheme", "Convert to the Project's Scheme")
    if anchors and anchors.keys().isdisjoint((*document.scheme_names, *ALL_NAMES)):
        return _NO_SCHEME
    return None


def _against(annotation: Annotation, other: Marking) -> tuple[str, str, tuple[str, ...]]:
    compared, selected = annotation.compared, annotation.selected
    choices = ("Keep Mine", "Take Theirs", "Take the Mean")
    if compared is None:
        words = f"Diamonds: {other.annotator}. This face does not count in the agreement."
        return words, "warning", choices if selected else ("Work Blind", "Checked, Next")
    if gaps := [compared.distances[name] for name in selected if name in compared.distances]:
        what = f"{len(selected)} points: up to" if selected[1:] else f"{readable(selected[0])}:"
        return f"{what} {compared.in_words(max(gaps))} from {other.annotator}'s", "accent", choices
    words = f"Diamonds: {other.annotator}, {compared.in_words(compared.mean)} from you on average."
    return words, "muted", ("Next Disagreement", "Agreement")


def _summary(annotation: Annotation) -> str:
    entry, anchors = annotation.session.entry, annotation.anchors
    if entry and len(entry.faces) > 1:
        return f"This photo has {len(entry.faces)} faces: click one to work on it."
    placed = sum(anchor.origin == "placed" for anchor in anchors.values())
    return f"{placed} placed, {len(anchors) - placed} proposed."


class Prompt(QWidget):
    def __init__(self, annotation: Annotation) -> None:
        super().__init__()
        self._annotation = annotation
        self.words = Remark()
        self.words.setAccessibleName("Next step")
        self.buttons = [QToolButton() for _ in range(_MOST_BUTTONS)]
        self._offered: tuple[str, ...] | None = None
        self.setLayout(in_a_row(self.words, *self.buttons, margins=(8, 2), grow=self.words))
        for button in self.buttons:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # The photo must not jump when buttons come and go.
        self.setFixedHeight(self.fontMetrics().height() + 18)

    def refresh(self) -> None:
        words, ink, offered = next_step(self._annotation)
        self.words.say(words, ink)
        if offered == self._offered:
            return
        self._offered = offered
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(offered))
            for action in button.actions():
                button.removeAction(action)
            if index < len(offered):
                button.setDefaultAction(self._annotation.session.actions.named(offered[index]))
                button.setAccessibleName(offered[index])
