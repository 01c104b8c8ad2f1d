"""The window's own actions. Panels add theirs."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from symgui.gui.panel_table import WORKSPACES
from symgui.gui.shell import dialogs
from symgui.gui.shell.recent import recent_titles
from symgui.gui.shell.style import THEMES

if TYPE_CHECKING:
    from symgui.gui.shell.window import MainWindow

_Key = QKeySequence.StandardKey
_WORKSPACE_LOOKS = {
    "Annotate": ("vector-polyline", "Place and check anchors, photo after photo"),
    "Fit": ("tune-variant", "Watch, tune and compare fits"),
    "Present": ("presentation-play", "Show the face in large pictures and plain words"),
}


def install(window: MainWindow) -> None:
    for add_menu in (_file_menu, _edit_menu, _fit_menu, _view_menu, _help_menu):
        add_menu(window)


def _file_menu(window: MainWindow) -> None:
    session, files = window.session, window.files
    add = partial(session.actions.add, "File")
    unless_private = [
        add(
            "&New Project", "Put this project away, and start an empty one", session.project.new, key="Ctrl+N"
        )
    ]
    add("&Open…", "Open photos or a project", files.choose_files, key="Ctrl+O", icon="image-plus")
    add(
        "Open &Folder…",
        "Open every photo in a folder",
        files.choose_folder,
        key="Ctrl+Shift+O",
        icon="folder-open-outline",
    )
    recent = window.menus.menu("File/Open &Recent", group="")
    recent.aboutToShow.connect(lambda: _list_recent(window, recent))
    unless_private += [
        add(
            "&Save",
            "Give the project a file. Every change is saved there by itself",
            files.save,
            key="Ctrl+S",
            icon="content-save-outline",
            group="save",
        ),
        add("Save &As…", "Carry on in a new project file", files.save_as, key="Ctrl+Shift+S", group="save"),
        add(
            "&Locate Moved Photos…",
            "Find the project's photos after their folder has moved",
            files.locate_photos,
            group="save",
        ),
    ]
    save_photo = add(
        "Save &Webcam Photo…", "Keep this photo. Otherwise it is forgotten when the window closes",
        files.save_photo, icon="content-save-outline", group="save",
    )  # fmt: skip
    add("&Quit", "Close the window. Your work is kept", window.close, key="Ctrl+Q", group="last")

    def enable() -> None:
        for action in unless_private:
            action.setEnabled(not session.private)
        save_photo.setEnabled(session.path in session.photos.unsaved and not session.private)

    session.private_changed.connect(enable)
    session.photo_changed.connect(enable)
    enable()


def _list_recent(window: MainWindow, menu: QMenu) -> None:
    menu.clear()
    for path, title in recent_titles(window.session).items():
        menu.addAction(title.replace("&", "&&"), partial(window.files.open, [path]))
    if menu.isEmpty():
        menu.addAction("No recent projects").setEnabled(False)


def _edit_menu(window: MainWindow) -> None:
    session, stack = window.session, window.session.undo_stack
    add = partial(session.actions.add, "Edit")
    undo = add("&Undo", "Take back the last edit", stack.undo, key=_Key.Undo, icon="undo")
    redo = add("&Redo", "Make the edit again", stack.redo, key=("Ctrl+Shift+Z", "Ctrl+Y"), icon="redo")
    add(
        "&Paste Photo",
        "Open the picture or the files on the clipboard",
        window.files.paste,
        key="Ctrl+V",
        icon="content-paste",
        group="paste",
    )

    def follow() -> None:
        for action, verb, step in ((undo, "&Undo", stack.undoText()), (redo, "&Redo", stack.redoText())):
            action.setEnabled(bool(step) and not session.private)
            action.setText(f"{verb} {step.replace('&', '&&')}".strip())

    stack.undoTextChanged.connect(follow)
    stack.redoTextChanged.connect(follow)
    session.private_changed.connect(follow)
    follow()


def _fit_menu(window: MainWindow) -> None:
    session = window.session
    fitting, detection, add = session.fitting, session.detection, session.actions.add
    detect = add(
        "Anchors",
        "&Detect",
        "Propose this face's anchors afresh. Points that you placed stay",
        detection.detect,
        key="Ctrl+D",
        icon="face-recognition",
        group="detect",
    )
    add(
        "Anchors",
        "Detect on Opening",
        "Propose anchors by itself for a photo that has none",
        detection.set_automatic,
        checked=detection.automatic,
        group="detect",
    )
    fit = add(
        "Fit",
        "&Fit",
        "Fit the face, reusing any stages that are still good",
        fitting.update,
        key=("Ctrl+R", "F5"),
        icon="play",
        group="run",
    )
    stop = add(
        "Fit",
        "&Stop",
        "Stop the fit, and keep the state that it has reached",
        fitting.stop,
        key="Ctrl+.",
        icon="stop",
        group="run",
    )
    add(
        "Fit",
        "&Live Refit",
        "Rerun the affected stages by itself after each change",
        fitting.set_live,
        checked=fitting.live,
        icon="autorenew",
        group="run",
    )

    def enable() -> None:
        detect.setEnabled(session.photo is not None)
        fit.setEnabled(session.path is not None and not session.photo_problem and not session.models.problem)
        stop.setEnabled(fitting.state != "idle")

    fitting.changed.connect(enable)
    enable()


def _view_menu(window: MainWindow) -> None:
    session, workspaces = window.session, window.workspaces
    add = session.actions.add

    def pick(name: str, _: bool) -> None:
        session.preferences.remember("has_picked_workspace", True)
        session.view.workspace = name

    switches: dict[str, QAction] = {}
    for number, name in enumerate(WORKSPACES, 1):
        icon, tip = _WORKSPACE_LOOKS[name]
        switches[name] = add(
            "View", f"{name} Workspace", tip, partial(pick, name),
            key=f"Ctrl+{number}", icon=icon, checked=name == session.view.workspace, group="workspace",
        )  # fmt: skip
        switches[name].setIconText(name)
    _make_exclusive(window, list(switches.values()))
    session.view.changed.connect(lambda: switches[session.view.workspace].setChecked(True))

    window.menus.menu("View/Panels", group="window")
    for title in workspaces.docks:
        add("View/Panels", title, f"Show the {title} panel", partial(workspaces.show_panel, title))
    add(
        "View/Panels",
        "Rearrange Panels",
        "Give every panel a title bar to drag it by",
        workspaces.set_rearranging,
        checked=False,
        group="layout",
    )
    add(
        "View/Panels",
        "Reset Layout",
        "Put this workspace's panels back in their places",
        workspaces.reset_layout,
        group="layout",
    )
    window.menus.menu("View/Theme", group="window")
    themes = [
        add(
            "View/Theme",
            name,
            f"Use the {name.lower()} colours",
            lambda _, name=name: window.look.choose(name),
            checked=name == window.look.choice,
        )
        for name in THEMES
    ]
    _make_exclusive(window, themes)

    def set_full_screen(on: bool) -> None:
        full = Qt.WindowState.WindowFullScreen
        window.setWindowState(window.windowState() | full if on else window.windowState() & ~full)

    add(
        "View",
        "&Full Screen",
        "Fill the screen, or leave it",
        set_full_screen,
        key="F11",
        checked=False,
        icon="fullscreen",
        group="window",
    )


def _make_exclusive(window: MainWindow, actions: list[QAction]) -> None:
    group = QActionGroup(window)
    for action in actions:
        group.addAction(action)


def _help_menu(window: MainWindow) -> None:
    session = window.session
    add = partial(session.actions.add, "Help")
    add(
        "&Shortcuts",
        "List every key",
        lambda: dialogs.show_shortcuts(session, window),
        key="F1",
        icon="keyboard-outline",
    )
    add("Show &Log", "Read the log of unexpected errors", lambda: dialogs.show_log(session, window))
    add(
        "&About symgui",
        "The version, and what this is built on",
        lambda: dialogs.show_about(window),
        group="last",
    )
