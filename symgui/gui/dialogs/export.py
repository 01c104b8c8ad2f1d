"""The Export menu. Each export runs as a background job, with progress and cancel in the status bar."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from symgui.analysis.head import Head
from symgui.errors import InputError
from symgui.fitting.result import FitResult
from symgui.gui.dialogs.export_choices import ask_several
from symgui.gui.dialogs.files import ask_save_path, may_replace
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.io.export.kinds import KINDS, export_targets, files_of, sheet_files
from symgui.presentation.face import ExportedFace
from symgui.presentation.figure import Figure
from symgui.project.document import FaceRef
from symgui.render.lighting import Light
from symgui.results.contact_sheet import SheetEntry, project_entries, write_contact_sheet
from symgui.results.exporting import export
from symgui.results.project_head import read_head

_MENU = "File/Export"
_NEUTRAL = "neutral"


def install(session: Session, window: QWidget) -> None:
    add = partial(session.actions.add, _MENU)
    of_face = [
        add(
            "&Several at Once…",
            "Choose 3D models, pictures, animations and reports to save in one folder",
            partial(export_dialog, session, window),
            key="Ctrl+E",
            icon="export-variant",
        ),
        *(
            add(f"{kind.title}…", kind.tip, partial(export_dialog, session, window, key), group=kind.group)
            for key, kind in KINDS.items()
        ),
        add(
            "&Neutral Head…",
            "The 3D head with every expression at zero: glTF, OBJ, PLY or STL, by the name's ending",
            partial(export_dialog, session, window, _NEUTRAL),
            group=KINDS["glb"].group,
        ),
    ]
    sheet = add(
        "&Contact Sheet and CSV…",
        "One page with every photo's fit, and a table of their figures",
        partial(contact_sheet_dialog, session, window),
        group=KINDS["report"].group,
    )

    def enable() -> None:
        for action in of_face:
            action.setEnabled(session.display.result is not None)
        sheet.setEnabled(session.path is not None)

    for signal in (session.display.result_changed, session.photo_changed):
        signal.connect(enable)
    enable()


def export_dialog(
    session: Session,
    parent: QWidget,
    key: str | None = None,
    light: Light | None = None,
    figure: Figure | None = None,
) -> None:
    """Ask where to save the fit on show as the export `key`, or with no key, which exports to save."""
    session.selection.recheck_photo()
    if session.photo:
        _export_shown(session, parent, key, light, figure)
    elif shown := session.path:  # The file was touched, and may hold another picture.
        session.photo_check.run(lambda: _export_shown(session, parent, key, light, figure), only=[shown])


def _export_shown(
    session: Session, parent: QWidget, key: str | None, light: Light | None, figure: Figure | None
) -> None:
    model, photo, path, result = session.model, session.photo, session.path, session.display.result
    if not (model and photo and path and result):
        return
    if (head := session.display.head) is None:
        raise InputError("This person's other photos are still being read: try again in a moment.")
    neutral, bare = key == _NEUTRAL, session.display.bare
    if key is None:
        targets, neutral = ask_several(session, parent, path.stem)
    elif neutral:
        patterns = "3D models (*.glb *.obj *.ply *.stl)"
        chosen = ask_save_path(session, parent, "Export Neutral Head", f"{path.stem}-neutral.glb", patterns)
        targets = export_targets(chosen) if chosen else {}
    else:
        kind = KINDS[key]
        name = path.stem + ("" if kind.stem == "mesh" else f"-{kind.stem}") + kind.suffixes[0]
        patterns = " ".join(f"*{suffix}" for suffix in kind.suffixes)
        chosen = ask_save_path(session, parent, f"Export {kind.title}", name, f"{kind.title} ({patterns})")
        targets = export_targets(chosen, [key]) if chosen else {}
    # The file dialog has asked about the file that was named in it, but not about those that come with it.
    unasked = [file for target in targets for file in files_of(target)[key is not None :]]
    if not targets or not may_replace(unasked):
        return
    if len(head.fits) < result.view_count:
        session.warn(
            f"This head was fitted to {result.view_count} photos, but its skin comes from only "
            f"{len(head.fits)}: the others are missing, or no longer part of it."
        )

    def work(job: Job) -> list[Path]:
        face = ExportedFace(
            model, photo, result, path, light=light, joint=head, neutral=neutral, bare=bare, figure=figure
        )
        return export(face, targets, lambda title, share: job.progress(share, 1, title))

    _run(session, work)


def contact_sheet_dialog(session: Session, parent: QWidget) -> None:
    session.photo_check.run(lambda: _export_contact_sheet(session, parent))


def _export_contact_sheet(session: Session, parent: QWidget) -> None:
    model, document, photos = session.model, session.document, session.document.photos
    if model is None or not any(face.fit for entry in photos.values() for face in entry.faces):
        raise InputError(
            "No photo has been fitted yet, so a contact sheet would be empty. Use Fit All first."
        )
    path = ask_save_path(session, parent, "Export Contact Sheet", "contact-sheet.html", "Web pages (*.html)")
    if path is None or not may_replace(sheet_files(path)[1:]):
        return

    def work(job: Job) -> Iterable[Path]:
        entries: list[SheetEntry] = []
        latest = Head(model, [])

        def head_with(ref: FaceRef, result: FitResult) -> Head:
            nonlocal latest
            if result not in latest.results:
                latest = read_head(model, document, session.photos.pixels_of, ref, result)
            return latest

        for photo, entry in job.each(photos.items()):
            entries += project_entries(model, photo, entry, head_with)
        job.check()
        return write_contact_sheet(path, entries)

    _run(session, work)


def _run(session: Session, work: Callable[[Job], Iterable[Path]]) -> None:
    def announce(written: Iterable[Path]) -> None:
        first, *others = written
        session.say(f"Saved {f'{len(others) + 1} files' if others else first.name} in {first.parent}")

    session.jobs.run("Exporting", work, announce, writes=True)
