"""The Present workspace: it fits whatever photo arrives, and puts one chapter on stage at a time."""

from functools import partial

from PySide6.QtCore import QElapsedTimer, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QLayout, QSlider, QStackedWidget, QVBoxLayout, QWidget

from symgui.gui import theme
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.chapters.face import FaceChapter
from symgui.gui.present.chapters.parts import PartsChapter
from symgui.gui.present.chapters.play import PlayChapter
from symgui.gui.present.chapters.relight import RelightChapter
from symgui.gui.present.chapters.story import StoryChapter
from symgui.gui.present.chapters.symmetry import SymmetryChapter
from symgui.gui.present.chapters.take_home import TakeHomeChapter
from symgui.gui.present.keys import add_keys
from symgui.gui.present.kiosk import Kiosk
from symgui.gui.present.progress import ProgressStrip
from symgui.gui.present.style import label, style_sheet, type_size
from symgui.gui.present.subject import Subject
from symgui.gui.present.top_bar import TopBar
from symgui.gui.present.webcam import WebcamPage, may_have_camera
from symgui.gui.session import Session
from symgui.io.samples import sample_photos

_TICK_MS = 16
_LONGEST_TICK_SECONDS = 0.25
_PAGE_KEYS: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}
"""A presenter's clicker sends these, so here they turn chapters and not photos."""
_ARROW_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


class PresentWorkspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.subject: Subject | None = None
        self._attempted: object = None
        self._styled: object = None
        self.face = FaceChapter(session)
        later = (StoryChapter, SymmetryChapter, PartsChapter, PlayChapter, RelightChapter, TakeHomeChapter)
        self.chapters: list[Chapter] = [self.face, *(chapter(session) for chapter in later)]
        self.webcam = WebcamPage(session)
        self.webcam.closed.connect(partial(self.show_chapter, 0))
        self.kiosk = Kiosk(session, self)

        self.bar = TopBar([chapter.title for chapter in self.chapters], self.show_chapter)
        self.bar.photo_menu.aboutToShow.connect(self._offer_photos)
        self.figures = label(role="aside", centred=True)
        self.figures.hide()
        self.progress = ProgressStrip(session)
        self._pages = QStackedWidget()
        for page in (*self.chapters, self.webcam):
            self._pages.addWidget(page)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 12, 18, 14)
        # The type follows the window's size, so the window's least size must not follow the type.
        column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        column.addWidget(self.bar)
        column.addSpacing(8)
        column.addWidget(self._pages, 1)
        column.addWidget(self.figures)
        column.addWidget(self.progress)
        self.setMinimumSize(900, 480)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._add_actions()

        self._clock = QElapsedTimer()
        self.ticker = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self.ticker.timeout.connect(self._tick)
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._catch_up)
        display = session.display
        for signal in (display.changed, display.textured, session.face_changed, session.model_changed):
            signal.connect(self._later.start)
        session.fitting.changed.connect(self._later.start)
        session.private_changed.connect(self._follow_privacy)

    @property
    def page(self) -> Chapter:
        page = self._pages.currentWidget()
        assert isinstance(page, Chapter)
        return page

    def show_chapter(self, index: int) -> None:
        """Until there is a subject, only the first has anything to show."""
        if self._offered(self.chapters[index]):
            self._put_on_stage(self.chapters[index])
        else:
            self._show_tabs()

    def turn_page(self, pages: int) -> bool:
        """False if there is no such chapter."""
        index = self._pages.currentIndex() + pages
        exists = 0 <= index < len(self.chapters) and self._offered(self.chapters[index])
        if exists:
            self.show_chapter(index)
        return exists

    def advance(self, seconds: float) -> None:
        self.page.advance(seconds)
        self.progress.advance(seconds)
        if self._session.private:
            self.kiosk.advance(seconds)
        if self.figures.isVisible():
            self.figures.setText(self.page.figures())

    def minimumSizeHint(self) -> QSize:
        return self.minimumSize()

    def showEvent(self, event: QShowEvent) -> None:
        self._restyle()
        self._clock.start()
        self.ticker.start()
        self._later.start()
        self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.ticker.stop()
        if self.page is self.webcam:
            self.show_chapter(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("canvas"))
        if self._styled != (type_size(self), theme.is_dark()):
            QTimer.singleShot(0, self, self._restyle)

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and self._keeps(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PAGE_KEYS:
            self.turn_page(_PAGE_KEYS[event.key()])
        else:
            super().keyPressEvent(event)

    def _keeps(self, event: QKeyEvent) -> bool:
        """Whether a key is kept from the window's shortcuts. The kiosk keeps all that could leave it or save."""
        focus, key = self.focusWidget(), event.key()
        if isinstance(focus, QSlider) and key in _ARROW_KEYS:
            return True
        if isinstance(focus, QAbstractButton) and key == Qt.Key.Key_Space:
            return True
        if self._session.private:
            allowed = (*self.actions(), self._session.actions.named("Paste Photo"))
            return not any(QKeySequence(event.keyCombination()) in action.shortcuts() for action in allowed)
        return key in _PAGE_KEYS

    def _add_actions(self) -> None:
        session = self._session
        add_keys(session, self)
        add = partial(session.actions.add, "Present", group="modes")
        self._camera_action = add(
            "Take a Photo…", "Take a photo with the webcam", self._use_webcam, icon="webcam"
        )
        numbers = add(
            "Show the Numbers", "Show the figures behind the pictures", self.figures.setVisible,
            key="I", checked=False, scope=self,
        )  # fmt: skip
        self._kiosk_action = add(
            "Kiosk Mode", "Loop full screen, saving nothing of any visitor. The same key ends it",
            session.project.set_private, key="Ctrl+Shift+K", checked=False,
        )  # fmt: skip
        add("Leave", "Leave the webcam, or full screen", self._leave, key="Esc", scope=self)
        self.addAction(self._kiosk_action)
        self._switches = [
            self.bar.add_switch(numbers, "numeric"),
            self.bar.add_switch(self._kiosk_action, "repeat"),
            self.bar.add_switch(session.actions.named("Full Screen"), "fullscreen"),
        ]

    def _offer_photos(self) -> None:
        session, menu = self._session, self.bar.photo_menu
        menu.clear()
        if may_have_camera():
            menu.addAction(self._camera_action)
        if not session.private:
            menu.addAction(session.actions.named("Open"))
        menu.addAction(session.actions.named("Paste Photo"))
        menu.addSeparator()
        for sample in sample_photos():
            menu.addAction(sample.title, partial(session.intake.open, [sample.path], True))

    def _use_webcam(self) -> None:
        self._session.view.workspace = "Present"
        self._put_on_stage(self.webcam)
        self.webcam.start()

    def _leave(self) -> None:
        if self.page is self.webcam:
            self.show_chapter(0)
        elif not self._session.private:
            self._set_full_screen(False)

    def _set_full_screen(self, full: bool) -> None:
        if (action := self._session.actions.named("Full Screen")).isChecked() != full:
            action.trigger()

    def _follow_privacy(self) -> None:
        session = self._session
        self._kiosk_action.setChecked(session.private)
        for switch in self._switches:
            switch.setVisible(not session.private)
        if session.private:
            session.view.workspace = "Present"
            self.kiosk.start()
        else:
            self.kiosk.stop()
        self._set_full_screen(session.private)
        self.show_chapter(0)

    def _offered(self, chapter: Chapter) -> bool:
        allowed = chapter.tour_seconds > 0 or not self._session.private
        return chapter is self.face or (self.subject is not None and allowed)

    def _put_on_stage(self, page: Chapter) -> None:
        self.webcam.forget()
        self._pages.setCurrentWidget(page)
        if self.subject and page is not self.webcam:
            page.open(self.subject)
        self._show_tabs()
        if self.isVisible() and not self.bar.isAncestorOf(self.focusWidget()):
            self.setFocus()

    def _show_tabs(self) -> None:
        for tab, chapter in zip(self.bar.tabs, self.chapters, strict=True):
            tab.setChecked(chapter is self.page)
            tab.setEnabled(self._offered(chapter))
            tab.setVisible(chapter.tour_seconds > 0 or not self._session.private)

    def _catch_up(self) -> None:
        session, display = self._session, self._session.display
        ready = (
            (self.isVisible() or self.subject) and display.texture is not None and not session.fitting.running
        )
        if (self.subject and self.subject.texture) is not (display.texture if ready else None):
            self.subject = None
            for chapter in self.chapters:
                chapter.forget()
            if ready and session.model and session.photo and display.result and display.texture is not None:
                self.subject = Subject(session.model, session.photo, display.result, display.texture)
            if self.page is not self.webcam:
                self.show_chapter(0)
        if self.subject is None and self.isVisible():
            self._fit_if_needed()
            self._show_tabs()
            self.face.show_progress(session.face.failure)

    def _fit_if_needed(self) -> None:
        """Once for each face and its anchors, so that a fit that fails or is stopped is not started again."""
        session = self._session
        attempt = session.path, session.face_index, session.model, session.face.anchors
        ready = session.photo and session.model and session.face.anchors and not session.loading
        if ready and session.display.result is None and attempt != self._attempted:
            self._attempted = attempt
            if not session.fitting.running or not session.display.history:
                session.fitting.start()

    def _tick(self) -> None:
        self.advance(min(self._clock.restart() / 1000, _LONGEST_TICK_SECONDS))

    def _restyle(self) -> None:
        if (styled := (type_size(self), theme.is_dark())) != self._styled:
            self._styled = styled
            self.setStyleSheet(style_sheet(styled[0]))
