"""Puts one chapter on stage at a time."""

from functools import partial

from PySide6.QtCore import QElapsedTimer, QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QLayout, QSlider, QStackedWidget, QWidget

from symgui.gui import theme
from symgui.gui.present.auto_fit import AutoFit
from symgui.gui.present.camera import may_have_camera
from symgui.gui.present.cast import Cast
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.chapters.face import FaceChapter
from symgui.gui.present.chapters.parts import PartsChapter
from symgui.gui.present.chapters.play import PlayChapter
from symgui.gui.present.chapters.relight import RelightChapter
from symgui.gui.present.chapters.story import StoryChapter
from symgui.gui.present.chapters.symmetry import SymmetryChapter
from symgui.gui.present.chapters.take_home import TakeHomeChapter
from symgui.gui.present.forgetting import forget, may_forget
from symgui.gui.present.kiosk_rules import KioskRules
from symgui.gui.present.mirror import MirrorPage
from symgui.gui.present.progress import ProgressStrip
from symgui.gui.present.style import label, style_sheet, type_size
from symgui.gui.present.subject import Subject
from symgui.gui.present.top_bar import TopBar
from symgui.gui.present.webcam import WebcamPage
from symgui.gui.session.session import Session
from symgui.gui.timers import ticker
from symgui.gui.widgets.controls import in_a_column
from symgui.io.samples import sample_photos

_PAGE_KEYS: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}
"""A presenter's clicker sends these, so here they turn chapters and not photos."""
_TICK_MS = 16
_LONGEST_TICK_SECONDS = 0.25


class Pages(QWidget):
    """In a `kiosk`, nothing is offered that would open a file dialog."""

    advanced = Signal(float)

    def __init__(self, session: Session, kiosk: KioskRules | None = None) -> None:
        super().__init__()
        self._session, self._kiosk = session, kiosk
        self._styled: object = None
        cast = Cast(session, self)
        self.face, play, relight = (
            FaceChapter(session, cast),
            PlayChapter(session, cast),
            RelightChapter(session),
        )
        middle = StoryChapter(session), SymmetryChapter(session, cast), PartsChapter(session)
        self.chapters: list[Chapter] = [self.face, *middle, play, relight]
        if kiosk is None or kiosk.folder:
            self.chapters.append(
                TakeHomeChapter(session, lambda: play.creation, kiosk.folder if kiosk else None)
            )
        self.webcam, self.mirror = WebcamPage(session), MirrorPage(session)
        for dialog_button in (relight.save, self.mirror.choose):
            dialog_button.setVisible(not kiosk)
        for closed in (self.webcam.closed, self.mirror.closed):
            closed.connect(partial(self.show_chapter, 0))
        self.face.retry_asked.connect(self._try_again)
        self.face.mirror_asked.connect(self.use_mirror)

        self.bar = TopBar([chapter.title for chapter in self.chapters], self.show_chapter, self.forget_me)
        self.figures = label(role="aside", centred=True)
        self.figures.hide()
        self.progress = ProgressStrip(session)
        self._pages = QStackedWidget()
        for page in (*self.chapters, self.webcam, self.mirror):
            self._pages.addWidget(page)
        parts = self.bar, self._pages, self.figures, self.progress
        column = in_a_column(self, *parts, spacing=10, margins=(18, 12), grow=self._pages)
        # The type follows the window's size, so the window's least size must not follow the type.
        column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setMinimumSize(900, 480)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self._clock = QElapsedTimer()
        self.ticker = ticker(self, self._tick, _TICK_MS)
        self.auto_fit = AutoFit(session, cast, self)
        self.auto_fit.recast.connect(self._recast)
        self.auto_fit.progressed.connect(self.face.show_progress)
        self._camera = session.actions.add(
            "Present",
            "Take a Photo…",
            "Take photos with the webcam: it guides a turn of the head",
            self.use_webcam,
            icon="webcam",
            group="modes",
        )
        self.offered_actions: list[QAction] = []
        """Other ways to a new photo."""
        self.bar.photo_menu.aboutToShow.connect(self._offer_photos)
        self._show_tabs()

    @property
    def subject(self) -> Subject | None:
        return self.auto_fit.subject

    @property
    def has_visitor(self) -> bool:
        """Somebody is in front of the camera."""
        return self.webcam.has_visitor or self.mirror.has_visitor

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

    def use_webcam(self) -> None:
        self._session.view.workspace = "Present"
        self._put_on_stage(self.webcam)
        self.webcam.start()

    def use_mirror(self) -> None:
        if self.subject:
            self._put_on_stage(self.mirror)
            self.mirror.start()

    def forget_me(self) -> None:
        """At the kiosk, every visitor. Otherwise the person on show."""
        session = self._session
        if self._kiosk:
            photos = {path for path in session.document.photos if path not in self._kiosk.residents}
        else:
            photos = {ref.photo for ref in (session.face_ref, *session.people.members) if ref}
        if self._kiosk or may_forget(session, photos):
            self.show_chapter(0)
            forget(session, photos)
            session.say("Forgotten. Nothing of you is left in symgui, except a file that you chose to save.")

    def leave(self) -> None:
        if self.page not in self.chapters:
            self.show_chapter(0)

    def turn_page(self, pages: int) -> bool:
        """False if there is no such chapter."""
        index = self.chapters.index(self.page) + pages if self.page in self.chapters else max(pages, 0)
        exists = 0 <= index < len(self.chapters) and self._offered(self.chapters[index])
        if exists:
            self.show_chapter(index)
        return exists

    def advance(self, seconds: float) -> None:
        self.page.advance(seconds)
        self.progress.advance(seconds)
        self.advanced.emit(seconds)
        if self.figures.isVisible():
            self.figures.setText(self.page.figures())

    def minimumSizeHint(self) -> QSize:
        return self.minimumSize()

    def showEvent(self, event: QShowEvent) -> None:
        self._restyle()
        self._clock.start()
        self.ticker.start()
        self.auto_fit.look_soon.throttle()
        self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.ticker.stop()
        Pages.leave(self)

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
            and self._keeps_from_shortcuts(event.key())
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _PAGE_KEYS:
            self.turn_page(_PAGE_KEYS[event.key()])
        else:
            super().keyPressEvent(event)

    def _offered(self, chapter: Chapter) -> bool:
        return chapter is self.face or self.subject is not None

    def _try_again(self) -> None:
        """In the same way as last time."""
        shown = self._session.path
        if shown and shown.name.startswith("Webcam") and shown in self._session.photos.unsaved:
            self.use_webcam()
        else:
            self.bar.new_photo.showMenu()

    def _offer_photos(self) -> None:
        menu = self.bar.photo_menu
        menu.clear()
        menu.addActions(
            [self._camera] * may_have_camera() + [a for a in self.offered_actions if a.isEnabled()]
        )
        menu.addSeparator()
        for sample in sample_photos():
            menu.addAction(sample.title, partial(self._session.importer.open, [sample.path], True))

    def _keeps_from_shortcuts(self, key: int) -> bool:
        if isinstance(self.focusWidget(), QSlider) and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            return True
        return key in _PAGE_KEYS or (
            isinstance(self.focusWidget(), QAbstractButton) and key == Qt.Key.Key_Space
        )

    def _put_on_stage(self, page: Chapter) -> None:
        self.webcam.forget()
        self.mirror.forget()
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

    def _recast(self) -> None:
        for chapter in self.chapters:
            chapter.forget()
        if self.page is self.webcam:
            self._show_tabs()
        else:
            self.show_chapter(0)

    def _tick(self) -> None:
        self.advance(min(self._clock.restart() / 1000, _LONGEST_TICK_SECONDS))

    def _restyle(self) -> None:
        if (styled := (type_size(self), theme.is_dark())) != self._styled:
            self._styled = styled
            self.setStyleSheet(style_sheet(styled[0]))
