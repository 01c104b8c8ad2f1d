"""A video's chosen frames, or a webcam's shots, coming into the project as photos of one person."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from symgui.gui.session import lazy
from symgui.gui.session.clip_frames import ClipFile
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.models import Models
from symgui.gui.session.notices import Notices
from symgui.gui.session.photo_cache import PhotoCache
from symgui.gui.session.photo_importer import PhotoImporter, write_png
from symgui.gui.session.project import Project
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.gui.wording import counted
from symgui.io.stamp import file_state, stamp_of
from symgui.photo.photo import Photo
from symgui.project.document import Entry, Face
from symgui.project.proposals import proposed_face
from symgui.project.staleness import request_for
from symgui.project.stored_fit import StoredFit

if TYPE_CHECKING:
    from symgui.fitting.request import FitRequest
    from symgui.landmarks.detector.faces import DetectedFace
    from symgui.model.morphable import MorphableModel

Shot = tuple[Photo, Face]


class Footage(QObject):
    changed = Signal()
    """`reading` is another."""

    def __init__(
        self, project: Project, store: Store, selection: Selection, models: Models, fitting: Fitting,
        importer: PhotoImporter, photos: PhotoCache, jobs: Jobs, notices: Notices,
    ) -> None:  # fmt: skip
        super().__init__()
        self._project, self._store, self._selection, self._models = project, store, selection, models
        self._fitting, self._importer, self._photos = fitting, importer, photos
        self._jobs, self._notices = jobs, notices
        self._clips: list[ClipFile] = []
        self._job: Job | None = None
        importer.found_clips.connect(self._open)
        models.changed.connect(self._read_next)

    @property
    def reading(self) -> Path | None:
        """The video whose frames are being chosen."""
        return self._clips[0].path if self._clips else None

    def add_shots(self, shots: Sequence[Shot]) -> None:
        """From a webcam. They stay in memory, and are fitted at once."""
        named = {self._importer.new_picture("Webcam"): shot for shot in shots}
        self._photos.unsaved |= {path: photo for path, (photo, _) in named.items()}
        self._add("Take photos", {path: Entry((face,)) for path, (_, face) in named.items()})
        self._fitting.start()

    def cancel(self) -> None:
        """Drop the videos that are being read, or are waiting to be."""
        if self._job:
            self._job.cancel()

    def _open(self, clips: list[ClipFile]) -> None:
        self._clips += clips
        self._read_next()

    def _read_next(self) -> None:
        while self._clips and not self._job and not self._models.loading:
            clip, model = self._clips[0], self._models.model
            known = clip.frames_among(self._store.document.photos)
            if self._project.home and (lost := self._lost(clip, known)):
                self._restore(clip, lost)
                break
            if known:
                self._selection.select(known[0])
                self._notices.say(f"The frames of {clip.path.name} are in the project already.")
            elif model:
                self._read(clip, model)
                break
            else:
                self._notices.warn(f"{clip.path.name}: cannot be fitted. {self._models.problem}")
            del self._clips[0]
        self.changed.emit()

    def _lost(self, clip: ClipFile, frames: Sequence[Path]) -> dict[Path, int]:
        """The number of each frame whose picture is gone, by its place in this computer's folder."""
        return {
            self._importer.pictures_folder / path.name: number
            for path in frames
            if (number := clip.number_of(path)) is not None and not path.exists()
        }

    def _restore(self, clip: ClipFile, lost: Mapping[Path, int]) -> None:
        def work(job: Job) -> None:
            frames = lazy.read_frames(clip.path, list(lost.values()), job.report_step)
            for path, frame in zip(lost, frames, strict=True):
                write_png(frame.photo, path)

        self._importer.note_pictures(lost)
        self._run(clip.path.name, work, lambda _: self._importer.open(lost))

    def _read(self, clip: ClipFile, model: MorphableModel) -> None:
        document, folder, faces = self._store.document, self._importer.pictures_folder, dict[Photo, Face]()

        def request(photo: Photo, found: DetectedFace) -> FitRequest:
            faces[photo] = proposed_face(found, photo, document, model)
            return request_for(document, faces[photo], model, photo)

        def work(job: Job) -> tuple[dict[Path, Shot], list[str]]:
            frames, _, results, notes = lazy.fit_clip(clip.path, request, job.report_step)
            return {
                folder / clip.frame_name(number): (photo, replace(faces[photo], fit=StoredFit.of(result)))
                for (number, _, photo), result in zip(frames, results, strict=True)
            }, notes

        def arrived(outcome: tuple[dict[Path, Shot], list[str]]) -> None:
            shots, notes = outcome
            self._keep(shots)
            self._notices.say(f"Chose {counted(len(shots), 'frame')} of {clip.path.name}.")
            self._notices.warn(f"{clip.path.name}: {'; '.join(notes)}." if notes else "")

        self._run(clip.path.name, work, arrived)

    def _keep(self, shots: Mapping[Path, Shot]) -> None:
        if self._project.home is None:
            self._photos.unsaved |= {path: photo for path, (photo, _) in shots.items()}
            self._add("Open video", {path: Entry((face,)) for path, (_, face) in shots.items()})
            return

        def work(job: Job) -> dict[Path, Entry]:
            entries = {}
            for path, (photo, face) in job.each(shots.items()):
                if not path.exists():  # Otherwise another project has this very frame.
                    write_png(photo, path)
                fit = StoredFit.of(face.result, stamp_of(path)) if face.result else None
                entries[path] = Entry((replace(face, fit=fit),), stamp_of(path), file_state=file_state(path))
            return entries

        self._importer.note_pictures(shots)
        self._run("Keeping the frames", work, lambda entries: self._add("Open video", entries))

    def _run(self, title: str, work: Callable[[Job], Any], on_done: Callable[[Any], None]) -> None:
        def ended() -> None:
            if self._job is job:  # Otherwise the clip's next job has begun.
                self._job, self._clips = None, [] if job.should_stop() else self._clips[1:]
                self._read_next()

        self._job = job = self._jobs.run(title, work, on_done, on_end=ended, of_project=True)

    def _add(self, title: str, entries: Mapping[Path, Entry]) -> None:
        person = secrets.token_hex(8) if len(entries) > 1 else ""
        grouped = {
            path: replace(entry, faces=(replace(entry.faces[0], person=person),), searched=True)
            for path, entry in entries.items()
        }
        self._store.edit(title, lambda document: document.with_entries(grouped))
        self._selection.select(next(iter(grouped)))
