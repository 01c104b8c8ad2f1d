"""The main window: it puts the parts together, and sees that nothing is lost on closing."""

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QMenu

from symgui.gui.panel_table import load
from symgui.gui.session.session import Session
from symgui.gui.shell import commands
from symgui.gui.shell.dialogs import ErrorDialog
from symgui.gui.shell.drop_window import DropWindow
from symgui.gui.shell.earlier_work_bar import EarlierWorkBar
from symgui.gui.shell.menus import Menus
from symgui.gui.shell.newer_model_bar import NewerModelBar
from symgui.gui.shell.quitting import Quitting
from symgui.gui.shell.status_bar import StatusBar
from symgui.gui.shell.style import Style
from symgui.gui.shell.tab_order import move_focus
from symgui.gui.shell.toolbar import Toolbar
from symgui.gui.shell.welcome import Welcome
from symgui.gui.shell.workspaces import Workspaces

_FIRST_SIZE = QSize(1500, 920)


class MainWindow(DropWindow):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.look = Style(self, session.preferences)
        self.menus = Menus(self, session.actions)
        self.welcome = Welcome(session, self.files)
        self.workspaces = Workspaces(session, self.welcome)
        self.setCentralWidget(self.workspaces)
        commands.add_file_menu(session, self, self.files, self.menus)
        commands.add_edit_menu(session, self.files)
        commands.add_fit_menu(session)
        commands.add_view_menu(session, self, self.workspaces, self.look, self.menus)
        commands.add_help_menu(session, self)
        session.actions.add(
            "Present", "Kiosk Mode", "Loop full screen, saving nothing of any visitor. The same key ends it",
            self._start_kiosk, key="Ctrl+Shift+K", group="modes",
        )  # fmt: skip
        self.toolbar = Toolbar(session)
        self.addToolBar(self.toolbar)
        self.addToolBarBreak()
        self.earlier_work = EarlierWorkBar(session)
        self.addToolBar(self.earlier_work)
        self.earlier_work.hide()
        self.addToolBarBreak()
        self.newer_model = NewerModelBar(session)
        self.addToolBar(self.newer_model)
        self.newer_model.hide()
        self._quitting = Quitting(session, self, self.files)
        self.setStatusBar(StatusBar(session))
        self.error_dialog: ErrorDialog | None = None
        self._started = False

        if not self.restoreGeometry(session.preferences.recall("geometry", QByteArray())):
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize()))
            if self.size() != _FIRST_SIZE:  # Only the window manager knows how much room its frame takes.
                self.setWindowState(Qt.WindowState.WindowMaximized)
        session.notices.crashed.connect(self._show_error)
        session.project.changed.connect(self._show_title)
        session.photo_changed.connect(self._show_title)
        session.view.changed.connect(self._show_bars)
        self._show_title()

    def createPopupMenu(self) -> QMenu:
        """Qt's own would let a stray right-click hide the toolbar."""
        return None  # type: ignore[return-value]

    def focusNextPrevChild(self, next: bool) -> bool:
        move_focus(self, self.workspaces, next)
        return True

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._started:
            self._started = True
            self.session.jobs.post(self.workspaces.start)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.WindowStateChange and self._started:
            self._show_bars()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        super().dragEnterEvent(event)
        self.welcome.invite(event.isAccepted())

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.invite(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.invite(False)
        super().dropEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._quitting.may_close():
            event.ignore()
            return
        self.workspaces.stop()
        self.session.preferences.remember("geometry", self.saveGeometry())
        super().closeEvent(event)

    def _start_kiosk(self) -> None:
        self.kiosk = load("shell.kiosk:Kiosk")(self.session, self)

    def _show_title(self) -> None:
        path, project = self.session.path, self.session.project
        self.setWindowTitle(
            " - ".join([*([path.name] if path else []), project.title, "symgui"]).replace("[*]", "[*][*]")
        )

    def _show_bars(self) -> None:
        bare = self.isFullScreen() and self.session.view.workspace == "Present"
        for bar in (self.menuBar(), self.toolbar, self.statusBar()):
            bar.setVisible(not bare)
        self.session.actions.named("Full Screen").setChecked(self.isFullScreen())

    def _show_error(self, error: BaseException) -> None:
        """One dialog collects them, so that an error in a repaint cannot bury the window."""
        self.error_dialog = self.error_dialog or ErrorDialog(self)
        self.error_dialog.add(error)
