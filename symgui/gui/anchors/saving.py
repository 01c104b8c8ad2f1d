"""Writing landmark files from the window. No file is replaced without a question."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFileDialog

from symgui.errors import InputError
from symgui.gui.anchors.loading import current_photo
from symgui.gui.dialogs.questions import ask
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.wording import counted, listed
from symgui.io.landmarks.formats import FORMATS, format_for
from symgui.io.stamp import stamps_of
from symgui.linking.neighbours import stem_and_face
from symgui.linking.writing import LandmarkFiles
from symgui.project.document import Document
from symgui.project.export_choice import EVERY_FACE, choose_faces
from symgui.project.loading import with_sources
from symgui.results.points import Faces, PointOptions, prepare_points, project_sheets

FORMAT_PREFERENCE = "anchors/format"
_CHANGED = "CHANGED by another program since this project read or wrote a file of this name"
_UNKNOWN = "Never read by this project"
_UNCHANGED = "As this project read or wrote it"


def ask_to_save(session: Session) -> None:
    session.photo_check.run(lambda: _ask_for_file(session), only=[current_photo(session)])


def format_titles() -> dict[str, str]:
    return {key: f"{kind.title} (*{kind.suffix})" for key, kind in FORMATS.items()}


def prepare(target: Path, faces: Faces, document: Document, options: PointOptions, job: Job) -> LandmarkFiles:
    return prepare_points(target, project_sheets(document, faces), document, options, job.progress)


def save(session: Session, target: Path, faces: Faces, options: PointOptions) -> None:
    """`target` is a file or a folder."""
    document = session.document

    def work(job: Job) -> tuple[LandmarkFiles, dict[str, str]]:
        files = prepare(target, faces, document, options, job)
        return files, stamps_of(files.existing)

    def prepared(outcome: tuple[LandmarkFiles, dict[str, str]]) -> None:
        files, present = outcome
        if not files.texts:
            raise InputError(listed(files.refused, "\n"))
        if agreed := _agreed(session, files, present) if present else files:
            session.jobs.run(
                "Saving anchors", lambda _: _write(agreed, present), lambda stamps: written(agreed, stamps),
                writes=True,
            )  # fmt: skip

    def written(files: LandmarkFiles, stamps: dict[str, str]) -> None:
        by_stem: dict[str, dict[str, str]] = defaultdict(dict)
        for name, stamp in stamps.items():
            by_stem[stem_and_face(Path(name).stem)[0]][name] = stamp
        sources = {photo: stamps if len(by_stem) == 1 else by_stem[photo.stem] for photo in faces}
        session.record(lambda document: with_sources(document, sources))
        first, *others = files.texts
        session.say(f"Saved {len(files.texts)} files in {first.parent}." if others else f"Saved {first}.")
        if remarks := shortcomings(files):
            session.warn("\n".join([f"Saved {counted(len(files.texts), 'file')}.", *remarks]))

    session.jobs.run("Preparing landmark files", work, prepared, writes=True)


def shortcomings(files: LandmarkFiles) -> list[str]:
    lost = [f"The format cannot hold these points: {listed(files.lost)}."] if files.lost else []
    return [*filter(None, [listed(files.refused, "\n")]), *lost, *files.notes]


def _write(files: LandmarkFiles, agreed_to: Mapping[str, str]) -> dict[str, str]:
    """A question may stand on the screen for a long time, so the files are looked at once more."""
    for name, stamp in stamps_of(files.existing).items():
        if agreed_to.get(name) != stamp:
            raise InputError(f"{name}: has just been changed by another program, so nothing was written")
    files.write()
    return stamps_of(files.texts)


def _agreed(session: Session, files: LandmarkFiles, present: Mapping[str, str]) -> LandmarkFiles | None:
    known = {
        (Path(name).name, stamp)
        for entry in session.document.photos.values()
        for name, stamp in entry.landmark_files.items()
    }
    known_names = {name for name, _ in known}
    kinds: dict[str, list[str]] = {_CHANGED: [], _UNKNOWN: [], _UNCHANGED: []}
    for path, stamp in present.items():
        name = Path(path).name
        kinds[_UNCHANGED if (name, stamp) in known else _CHANGED if name in known_names else _UNKNOWN].append(
            name
        )

    def without(names: set[str]) -> LandmarkFiles:
        texts = {path: text for path, text in files.texts.items() if path.name not in names}
        return replace(
            files, texts=texts, stale=tuple(path for path in files.stale if path.name not in names)
        )

    answers = {"Replace": files}
    foreign = {*kinds[_CHANGED], *kinds[_UNKNOWN]}
    if kinds[_UNCHANGED] and foreign:
        answers["Replace Only the Unchanged"] = without(foreign)
    if (others := without({Path(path).name for path in present})).texts:
        answers["Write Only the Others"] = others
    lines = [f"{kind}: {listed(names)}" for kind, names in kinds.items() if names]
    text = "\n\n".join([f"Already in {Path(next(iter(present))).parent}", *lines])
    chosen = answers.get(ask("Replace Landmark Files?", text, list(answers)) or "")
    return chosen if chosen and chosen.texts else None


def _ask_for_file(session: Session) -> None:
    photo, titles = current_photo(session), format_titles()
    choice = choose_faces({photo: session.document.photos[photo]}, EVERY_FACE)
    if not choice.faces:
        raise InputError(
            f"{photo.name}: has no anchors to save{': it has changed on disk' * bool(choice.outdated)}"
        )
    keys = {title: key for key, title in titles.items()}
    last = titles.get(session.preferences.recall(FORMAT_PREFERENCE, ""), titles["pts"])
    name, title = QFileDialog.getSaveFileName(
        QApplication.activeWindow(), "Save Anchors", str(photo.with_suffix("")), ";;".join(keys), last,
        QFileDialog.Option.DontConfirmOverwrite,
    )  # fmt: skip
    if name:
        key, target = keys.get(title, keys[last]), Path(name)
        # An ending that the user typed outranks the list, and any other belongs to the name.
        if target.suffix.lower() not in {kind.suffix for kind in FORMATS.values()}:
            target = target.with_name(target.name + FORMATS[key].suffix)
        elif target.suffix.lower() != FORMATS[key].suffix:
            key = next(key for key, kind in FORMATS.items() if kind is format_for(target))
        session.preferences.remember(FORMAT_PREFERENCE, key)
        save(session, target, choice.faces, PointOptions(key))
        if choice.outdated:
            session.warn(f"{photo.name}: faces that were marked before it changed are left out.")
