"""The window's own actions. Panels add theirs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from symgui.gui.panel_table import WORKSPACES
from symgui.gui.session.playback import PACES
from symgui.gui.session.session import Session
from symgui.gui.shell import dialogs
from symgui.gui.shell.files import Files
from symgui.gui.shell.menus import Menus
from symgui.gui.shell.recent import recent_titles
from symgui.gui.shell.style import THEMES, Style
from symgui.gui.shell.workspaces import Workspaces

_WORKSPACE_LOOKS = {
    "Annotate": ("vector-polyline", "Place and check anchors, photo after photo"),
    "Fit": ("tune-variant", "Watch, tune and compare fits"),
    "Present": ("presentation-play", "Show the face in large pictures and plain words"),
}


def add_file_menu(session: Session, window: QWidget, files: Files, menus: Menus) -> None:
    add = partial(session.actions.add, "File")
    add("&New Project", "Put this project away, and start an empty one", session.project.new, key="Ctrl+N")
    add("&Open…", "Open photos, a video or a project", files.choose_files, key="Ctrl+O", icon="image-plus")
    add(
        "Open &Folder…",
        "Open every photo in a folder",
        files.choose_folder,
        key="Ctrl+Shift+O",
        icon="folder-open-outline",
    )
    recent = menus.menu("File/Open &Recent", group="")
    recent.aboutToShow.connect(lambda: _list_recent(session, files, recent))
    add = partial(add, group="save")
    add(
        "&Save", "Give the project a file. Every change is saved there by itself", files.save,
        key="Ctrl+S", icon="content-save-outline",
    )  # fmt: skip
    add("Save &As…", "Carry on in a new project file", files.save_as, key="Ctrl+Shift+S")
    add(
        "&Locate Moved Photos…", "Find the project's photos after their folder has moved", files.locate_photos
    )
    save_photo = add(
        "Save &Webcam Photo…", "Keep this photo. Otherwise it is forgotten when the window closes",
        files.save_photo, icon="content-save-outline",
    )  # fmt: skip
    save_photo.setEnabled(False)
    session.photo_changed.connect(lambda: save_photo.setEnabled(session.path in session.photos.unsaved))
    add("&Quit", "Close the window. Your work is kept", window.close, key="Ctrl+Q", group="last")


def _list_recent(session: Session, files: Files, menu: QMenu) -> None:
    menu.clear()
    for path, title in recent_titles(session).items():
        menu.addAction(title.replace("&", "&&"), partial(files.open, [path]))
    if menu.isEmpty():
        menu.addAction("No recent projects").setEnabled(False)


def add_edit_menu(session: Session, files: Files) -> None:
    stack, add = session.store.undo_stack, partial(session.actions.add, "Edit")
    undo = add("&Undo", "Take back the last edit", stack.undo, key=QKeySequence.StandardKey.Undo, icon="undo")
    redo = add("&Redo", "Make the edit again", stack.redo, key=("Ctrl+Shift+Z", "Ctrl+Y"), icon="redo")
    add(
        "&Paste Photo", "Open the picture or the files on the clipboard", files.paste,
        key="Ctrl+V", icon="content-paste", group="paste",
    )  # fmt: skip

    def follow() -> None:
        for action, verb, step in ((undo, "&Undo", stack.undoText()), (redo, "&Redo", stack.redoText())):
            action.setEnabled(bool(step))
            action.setText(f"{verb} {step.replace('&', '&&')}".strip())

    stack.undoTextChanged.connect(follow)
    stack.redoTextChanged.connect(follow)
    follow()


def add_fit_menu(session: Session) -> None:
    fitting, detection, playback = session.fitting, session.detection, session.playback
    add = partial(session.actions.add, "Anchors", group="detect")
    detect = add(
        "&Detect", "Propose this face's anchors afresh. Points that you placed stay", detection.detect,
        key="Ctrl+D", icon="face-recognition",
    )  # fmt: skip
    add(
        "Detect on Opening", "Propose anchors by itself for a photo that has none", detection.set_automatic,
        checked=detection.automatic,
    )  # fmt: skip
    add(
        "Learn from Checked Faces", "Propose each point where you have put it on the faces that you checked",
        session.learning.set_enabled, checked=session.learning.enabled,
    )  # fmt: skip

    def fit_in_sight() -> None:
        if session.view.workspace == "Annotate":
            session.view.workspace = "Fit"
        fitting.update()

    add = partial(session.actions.add, "Fit", group="run")
    fit = add(
        "&Fit",
        "Fit the face, reusing any stages that are still good",
        fit_in_sight,
        key=("Ctrl+R", "F5"),
        icon="play",
    )
    stop = add(
        "&Stop",
        "Stop the fit, and keep the state that it has reached",
        fitting.stop,
        key="Ctrl+.",
        icon="stop",
    )
    skip = add(
        "Skip", "Go straight to the result", playback.skip, key=("Space", "Esc", "End"), icon="skip-forward"
    )
    add(
        "&Live Refit", "Rerun the affected stages by itself after each change", fitting.set_live,
        checked=fitting.live, icon="autorenew",
    )  # fmt: skip
    paces = {pace: f"Show fits at this pace: {pace.lower()}" for pace in PACES}
    switches = _add_choice(session, "Fit/Pace", paces, playback.pace, playback.set_pace)

    def follow() -> None:
        detect.setEnabled(session.photo is not None)
        fit.setEnabled(
            bool(session.path and not session.selection.photo_problem and not session.models.problem)
        )
        stop.setEnabled(fitting.state != "idle")
        skip.setEnabled(playback.state != "off")
        switches[playback.pace].setChecked(True)

    fitting.changed.connect(follow)
    playback.changed.connect(follow)
    follow()


def add_view_menu(
    session: Session, window: QWidget, workspaces: Workspaces, look: Style, menus: Menus
) -> None:
    def pick(name: str, _: bool) -> None:
        session.preferences.remember("has_picked_workspace", True)
        session.view.workspace = name

    def set_full_screen(on: bool) -> None:
        full = Qt.WindowState.WindowFullScreen
        window.setWindowState(window.windowState() | full if on else window.windowState() & ~full)

    add, group, switches = session.actions.add, QActionGroup(window), {}
    for number, name in enumerate(WORKSPACES, 1):
        icon, tip = _WORKSPACE_LOOKS[name]
        switches[name] = add(
            "View", f"{name} Workspace", tip, partial(pick, name),
            key=f"Ctrl+{number}", icon=icon, checked=name == session.view.workspace, group="workspace",
        )  # fmt: skip
        group.addAction(switches[name]).setIconText(name)
    session.view.changed.connect(lambda: switches[session.view.workspace].setChecked(True))

    menus.menu("View/Panels", group="window")
    for title in workspaces.docks:
        add("View/Panels", title, f"Show the {title} panel", partial(workspaces.show_panel, title))
    layout = partial(add, "View/Panels", group="layout")
    layout(
        "Rearrange Panels",
        "Give every panel a title bar to drag it by",
        workspaces.set_rearranging,
        checked=False,
    )
    layout("Reset Layout", "Put this workspace's panels back in their places", workspaces.reset_layout)
    menus.menu("View/Theme", group="window")
    _add_choice(
        session,
        "View/Theme",
        {name: f"Use the {name.lower()} colours" for name in THEMES},
        look.choice,
        look.choose,
    )
    add(
        "View", "&Full Screen", "Fill the screen, or leave it", set_full_screen,
        key="F11", checked=False, icon="fullscreen", group="window",
    )  # fmt: skip


def _add_choice(
    session: Session, menu: str, tips: dict[str, str], chosen: str, choose: Callable[[str], None]
) -> dict[str, QAction]:
    group = QActionGroup(session)
    return {
        name: group.addAction(
            session.actions.add(menu, name, tip, lambda _, name=name: choose(name), checked=name == chosen)
        )
        for name, tip in tips.items()
    }


def add_help_menu(session: Session, window: QWidget) -> None:
    add = partial(session.actions.add, "Help")
    add(
        "&Shortcuts",
        "List every key",
        partial(dialogs.show_shortcuts, session, window),
        key="F1",
        icon="keyboard-outline",
    )
    add("Show &Log", "Read the log of unexpected errors", partial(dialogs.show_log, window))
    add(
        "&About symgui",
        "The version, and what this is built on",
        partial(dialogs.show_about, window),
        group="last",
    )
