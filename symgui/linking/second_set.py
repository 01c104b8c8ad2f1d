"""Reads a colleague's project or landmark files, and finds our photo for each of theirs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from symgui.errors import InputError
from symgui.io.landmarks.layouts import Layouts
from symgui.io.project.file import ProjectFile
from symgui.io.stamp import stamp_of
from symgui.linking.neighbours import folded
from symgui.linking.reading import gather_faces
from symgui.project.document import Document, Marking


class SecondSet(NamedTuple):
    markings: dict[Path, list[Marking]]
    remarks: list[str]
    """What was left out or assumed."""


def read_second_set(
    files: Sequence[Path], document: Document, on_progress: Callable[[int, int], object]
) -> SecondSet:
    """`files` are one project, which is only read, or any number of landmark files."""
    if projects := [file for file in files if file.suffix.lower() == ".symgui"]:
        if files[1:]:
            raise InputError(f"{projects[0]}: a project is a whole second set; open it by itself")
        with closing(ProjectFile(files[0], read_only=True)) as project:
            return _matched(project.read(), files[0], [*document.photos], on_progress)
    sheets, errors = gather_faces(files, [*document.photos], on_progress, Layouts(document.scheme_in_use))
    annotator = files[0].parent.name if files[1:] else files[0].stem
    markings = {photo: [Marking(face, annotator) for face in sheet.faces] for photo, sheet in sheets.items()}
    return SecondSet(markings, [*map(str, errors), *(note for s in sheets.values() for note in s.notes)])


def _matched(
    theirs: Document, file: Path, photos: Sequence[Path], on_progress: Callable[[int, int], object]
) -> SecondSet:
    """By content. Failing that, by a name that only one of their other photos and one of ours has."""
    by_stamp, by_name, ours_by_name = defaultdict(list), defaultdict(list), defaultdict(list)
    for path, entry in theirs.photos.items():
        by_stamp[entry.stamp].append(path)
    found: dict[Path, Path] = {}
    for done, photo in enumerate(photos):
        on_progress(done, len(photos))
        if (stamp := stamp_of(photo)) and (copies := by_stamp.get(stamp)):
            found[photo] = max(copies, key=lambda path: path.name == photo.name)
        else:
            ours_by_name[folded(photo.stem)].append(photo)
    for path in theirs.photos.keys() - {*found.values()}:
        by_name[folded(path.stem)].append(path)
    remarks = []
    for name, (photo, *namesakes) in ours_by_name.items():
        if len(by_name[name]) == 1 and not namesakes:
            found[photo] = by_name[name][0]
            if theirs.photos[found[photo]].stamp:
                remarks.append(f"{photo.name} is matched by name: theirs is another file. Was it resized?")
        elif by_name[name]:
            remarks.append(f"{photo.name} is left out: several photos have its name, and none its content.")
    markings, unfinished = {}, 0
    for photo, path in found.items():
        faces = theirs.photos[path].faces
        unfinished += sum(bool(face.anchors) and not face.independent_anchors for face in faces)
        if done_alone := [face for face in faces if face.independent_anchors]:
            markings[photo] = [Marking(f.independent_anchors, f.checker or file.stem) for f in done_alone]
    if unfinished:
        why = "they are not checked, or were marked in sight of another's points"
        remarks.insert(0, f"{file.name}: {unfinished:,} of its faces are left out: {why}.")
    return SecondSet(markings, remarks)
