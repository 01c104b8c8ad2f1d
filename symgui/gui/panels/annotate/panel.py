"""The Annotate workspace's centre: the photo, its tools, and what to do next."""

from dataclasses import replace
from textwrap import shorten
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QToolBar, QWidget

from symgui.gui import theme
from symgui.gui.anchors import scheme_change
from symgui.gui.anchors.on_view import AnchorsOnView
from symgui.gui.anchors.state import annotation_of
from symgui.gui.panels.annotate.prompt import Prompt
from symgui.gui.panels.annotate.tone import TonePopup
from symgui.gui.people.strip import ViewStrip
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, in_a_column
from symgui.gui.widgets.photo_view import PhotoView
from symgui.gui.widgets.picture import Picture
from symgui.gui.wording import listed
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.catalogue import SCHEMES
from symgui.project.change import Change
from symgui.project.document import Entry, Face
from symgui.project.own_schemes import mixed_photos

_TOOLS = (
    ("Add Face", "Remove Face"),
    (
        "Adjust",
        "Three Clicks",
        "Point by Point",
        "Exclude Brush",
        "Include Brush",
        "Copy from Previous Photo",
        "Ruler",
    ),
    ("Others Follow", "Show Mesh", "Show Numbers", "Brightness and Contrast"),
    ("Zoom to the Face", "Whole Photo"),
)
_FEWEST_FRAMED = 5
_LONGEST_REMARK = 48
_SCHEME_TIP = "The points that faces get. Choosing one converts those that are marked"


def _fill(box: QComboBox, titles: dict[Any, str], current: object) -> None:
    if [box.itemText(row) for row in range(box.count())] != list(titles.values()):
        box.clear()
        for key, title in titles.items():
            box.addItem(title, key)
    box.setCurrentIndex(box.findData(current))


def _caption(entry: Entry, face: Face) -> str:
    specimen = entry.specimen
    scale = f"{specimen.scale:.4g} {specimen.unit or 'units'} a pixel" if specimen.scale else ""
    parts = (specimen.id and f"ID {specimen.id}", scale, face.label, face.note)
    return " \N{MIDDLE DOT} ".join(shorten(part, _LONGEST_REMARK) for part in parts if part)


class AnnotatePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._annotation = session, annotation_of(session)
        self._framed: tuple[object, str, int] | None = None
        self._framed_group = False
        self._mixed = mixed_photos(session.document, session.document.photos)
        self.view = PhotoView()
        self.view.setAccessibleName("Photo with anchors")
        AnchorsOnView(session, self.view)
        self.tone = TonePopup(self)
        self.prompt = Prompt(self._annotation)
        self.schemes = self._choice("Scheme", _SCHEME_TIP)
        self.faces = self._choice("Face", "Which of the photo's faces is being marked")
        self._bar = self._make_bar()
        self.strip = ViewStrip(session)
        in_a_column(self, self.strip, self._bar, self.prompt, self.view, grow=self.view)
        self.setFocusProxy(self.view)

        self.schemes.activated.connect(self._scheme_chosen)
        self.faces.activated.connect(self._face_chosen)
        self.tone.changed.connect(self._show_photo)
        session.photo_changed.connect(self._show_photo)
        session.view.changed.connect(self._view_changed)
        session.document_changed.connect(self._follow_document)
        self._annotation.changed.connect(self._refresh)
        self._annotation.stepped.connect(self._take_focus_to_place)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_photo()
        self.view.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._session.view.group_on_show = False

    def zoom_to_face(self) -> None:
        self._framed_group = self._session.view.group_on_show = False
        self._frame(self._session.face.anchors)

    def _choice(self, name: str, tip: str) -> QComboBox:
        box = choice_box(name, tip)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.setMaximumWidth(210)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return box

    def _make_bar(self) -> QToolBar:
        actions = self._session.actions
        # fmt: off
        for text, key, icon, slot, tip in (
            ("Zoom to the Face", "F", "face-recognition", self.zoom_to_face,
             "Fill the view with this face. The wheel, + and - zoom; the right button or Space pans"),
            ("Whole Photo", "0", "fit-to-screen-outline", self.view.viewport.show_all,
             "Show all of the photo"),
            ("Brightness and Contrast…", "V", "brightness-6", self._offer_tone,
             "See into shadows. The photo and the fit are not changed"),
        ):
            actions.add("Anchors/Options", text, tip, slot, key=key, icon=icon, group="view", scope=self)
        # fmt: on
        bar = QToolBar("Anchor tools")
        bar.setIconSize(QSize(20, 20))
        bar.addWidget(self.schemes)
        bar.addSeparator()
        bar.addWidget(self.faces)
        for group in _TOOLS:
            bar.addActions([actions.named(text) for text in group])
            bar.addSeparator()
        return bar

    def _offer_tone(self) -> None:
        button = self._bar.widgetForAction(self._session.actions.named("Brightness and Contrast"))
        self.tone.move(self._bar.mapToGlobal(button.geometry().bottomLeft()))
        self.tone.show()
        self.tone.brightness.setFocus()

    def _scheme_chosen(self) -> None:
        if key := self.schemes.currentData():
            scheme_change.use_scheme(self._annotation, replace(self._session.document, scheme=key))
        else:
            self._session.actions.named("Own Scheme").trigger()
        self._refresh()

    def _follow_document(self, change: Change) -> None:
        document, was_mixed = self._session.document, self._mixed
        if change.fields & {"scheme", "own_schemes"}:
            self._mixed = mixed_photos(document, document.photos)
        else:
            self._mixed = self._mixed.difference(change.photos) | mixed_photos(document, change.photos)
        if self._session.path in was_mixed - self._mixed and self._annotation.mode == "adjust":
            self._frame(self._session.face.anchors)  # Its new scheme may have points that are out of view.
        if self._mixed != was_mixed:
            self._refresh()

    def _face_chosen(self, index: int) -> None:
        self._session.select(self._session.path, index)
        self.zoom_to_face()

    def _view_changed(self, name: str) -> None:
        if name == "group_on_show" and self._framed_group and not self._session.view.group_on_show:
            self.zoom_to_face()

    def _take_focus_to_place(self) -> None:
        if self._annotation.mode == "point by point" and self.isVisible():
            self.view.setFocus()

    def _show_photo(self) -> None:
        session, photo = self._session, self._session.photo
        if photo:
            self.view.viewport.set_photo_size(photo.size)
        self.view.placeholder = session.selection.photo_problem or (
            "" if session.path else "Open or drop a folder of photos."
        )
        self.view.set_picture(Picture(photo.pixels, tone=self.tone.table()) if photo else None)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session = self._session
        document, faces = session.document, session.entry.faces if session.entry else ()
        titles = {key: scheme.title for key, scheme in {**SCHEMES, **document.own_schemes}.items()}
        titles[""] = "Own scheme…"
        if self._mixed:
            titles[document.scheme] = f"Mixed: {titles[document.scheme]}"
        _fill(self.schemes, titles, document.scheme)
        others = f". In another scheme now: {listed(path.name for path in self._mixed)}"
        self.schemes.setToolTip(theme.as_tooltip(_SCHEME_TIP + (others if self._mixed else "")))
        _fill(self.faces, {i: f"Face {i + 1} of {len(faces)}" for i in range(len(faces))}, session.face_index)
        self.faces.setEnabled(len(faces) > 1)
        self.prompt.refresh()
        self.view.caption = _caption(session.entry, session.face) if session.entry else ""
        place = (session.path, session.face.id, len(faces))
        if place != self._framed and session.photo and not session.detection.searching:
            self.view.viewport.set_photo_size(session.photo.size)
            # A new photo shows all of its faces, so that the user can pick.
            same_photo = self._framed is not None and self._framed[0] == session.path
            shown = [face.anchors for face in ([session.face] if same_photo else faces) if face.anchors]
            self._framed = place
            self._framed_group = session.view.group_on_show = len(shown) > 1
            self._frame(*shown)

    def _frame(self, *faces: Anchors) -> None:
        together = {
            f"{i} {name}": anchor for i, anchors in enumerate(faces) for name, anchor in anchors.items()
        }
        if len(together) < _FEWEST_FRAMED:
            self.view.viewport.show_all()
        else:
            self.view.viewport.frame(anchor_points(together), margin=0.2 if len(together) > 20 else 0.6)
