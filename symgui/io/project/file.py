"""A project on disk: one SQLite file. A save is one transaction, and writes only what has changed."""

import posixpath
import sqlite3
import struct
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from urllib.parse import quote
from weakref import ref

import msgspec

from symgui.errors import InputError
from symgui.fitting.result import FitResult
from symgui.io.atomic import atomic_path
from symgui.io.project import records
from symgui.io.text_file import error_context
from symgui.project.change import compare
from symgui.project.document import Document, Entry
from symgui.project.stored_fit import StoredFit

FORMAT = 2
_ADD_FIT = "INSERT INTO fits VALUES (?, ?)"
_APPLICATION_ID = int.from_bytes(b"symg")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE project (folder BLOB NOT NULL, settings BLOB NOT NULL);
CREATE TABLE photos (
    position INTEGER NOT NULL, path BLOB NOT NULL UNIQUE, stamp TEXT NOT NULL, faces BLOB NOT NULL
);
CREATE TABLE fits (key TEXT PRIMARY KEY, result BLOB NOT NULL);
"""


class ProjectFile:
    """Any thread may read fits while one thread saves."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self._format = _check_header(path)
        self.path = path
        self.saved: Document | None = None
        """What the file holds. None if its photos have to be written afresh."""
        self._fits: dict[str, ref[StoredFit]] = {}
        self._needed: Document | None = None
        self._has_remains = False
        self._lock = threading.RLock()
        with self._failing("cannot be opened"):
            address = database_uri(path.absolute()) + ("?mode=ro" if read_only else "?mode=rw")
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
            self._database.execute("PRAGMA secure_delete = ON")  # Otherwise deleted rows stay in free pages.

    @classmethod
    def create(cls, path: Path, document: Document, previous: "ProjectFile | None" = None) -> "ProjectFile":
        """Write a whole new file. It takes over `previous`'s fits, even those that only undo can reach."""
        inherited = [fit for link in list(previous._fits.values()) if (fit := link())] if previous else []
        with atomic_path(path) as scratch:
            try:
                with closing(sqlite3.connect(scratch)) as database:
                    database.executescript("PRAGMA journal_mode = OFF;" + _SCHEMA)
                    if previous:
                        rows = ((fit.key, previous._packed_fit(fit.key)) for fit in inherited)
                        database.executemany(_ADD_FIT, rows)
                    added = _write(database, path.parent, None, document, {fit.key for fit in inherited})
                    database.commit()
            except sqlite3.Error as error:
                raise OSError(str(error)) from error
            Path(f"{path}-journal").unlink(missing_ok=True)  # It would be played back into the new file.
        file = cls(path)
        file._hold(document, [*inherited, *added])
        return file

    def stamps(self) -> dict[Path, Entry]:
        """Each photo's recorded path, stamp and size, without reading its faces."""
        with self._failing("is damaged"):
            return {
                _to_path(path): records.unpack_stamp(stamp)
                for path, stamp in self._database.execute("SELECT path, stamp FROM photos")
            }

    def count_marked(self, photos: Iterable[Path]) -> int:
        """How many of these, by their recorded paths, have anchors."""
        with self._failing("is damaged"):
            query = "SELECT faces FROM photos WHERE path = ?"
            rows = (self._database.execute(query, (_to_bytes(path),)).fetchone() for path in photos)
            return sum(records.is_marked(faces) for (faces,) in rows)

    def read(self, folder: Path | None = None) -> Document:
        """Photos that have moved with the file are found. For a copy, `folder` is the original's."""
        folder = folder or self.path.parent
        fits: dict[str, StoredFit] = {}

        def find_fit(key: str, stamp: str) -> StoredFit:
            return fits.setdefault(key, StoredFit(key, stamp, partial(self._read_fit, key)))

        with self._failing("is damaged"), self._database:
            self._database.execute("BEGIN")  # Another program's save must not come between these queries.
            old_folder, settings = self._database.execute("SELECT folder, settings FROM project").fetchone()
            document = records.unpack_settings(settings)
            old_folder = _to_path(old_folder)
            moved = old_folder != folder
            rows = self._database.execute("SELECT path, stamp, faces FROM photos ORDER BY position")
            photos = {
                _to_path(path): records.unpack_entry(faces, stamp, find_fit) for path, stamp, faces in rows
            }
            if moved:
                photos = dict(zip(_follow([*photos], old_folder, folder), photos.values(), strict=True))
            stored = {key for (key,) in self._database.execute("SELECT key FROM fits")}
            if not stored.issuperset(fits):
                raise ValueError("a fit is missing")
            # Nothing refers to the others, so they are freed at once, and the next save deletes them.
            self._fits = {
                key: ref(fits.get(key) or StoredFit(key, "", partial(self._read_fit, key))) for key in stored
            }
        if moved and Path(document.model.source).is_absolute():
            [source] = _follow([Path(document.model.source)], old_folder, folder)
            document = replace(document, model=replace(document.model, source=str(source)))
        document = replace(document, photos=photos)
        if moved:
            document = _with_scans_followed(document, old_folder, folder)
        self.saved, self._needed = None if moved else document, document
        return document

    def save(self, document: Document) -> None:
        if document is self.saved:
            return
        with self._failing("cannot be written"), self._database:
            old = self.saved if self._format == FORMAT else None
            added = _write(self._database, self.path.parent, old, document, set(self._fits))
            dead = [key for key, link in self._fits.items() if link() is None]
            self._database.executemany("DELETE FROM fits WHERE key = ?", zip(dead))
            if self._format < FORMAT:
                self._database.execute(f"PRAGMA user_version = {FORMAT}")
        for key in dead:
            del self._fits[key]
        lost_photos = self._needed is not None and not self._needed.photos.keys() <= document.photos.keys()
        self._has_remains |= lost_photos or self._format < FORMAT
        self._format = FORMAT
        self._hold(document, added)

    def purge(self) -> None:
        """Once nothing can be undone: delete the fits that were kept for that, and what SQLite has left."""
        if self._needed is None:
            return
        unused = self._fits.keys() - {fit.key for entry in self._needed.photos.values() for fit in entry.fits}
        with self._failing("cannot be written"):
            with self._database:
                self._database.executemany("DELETE FROM fits WHERE key = ?", zip(unused))
            if self._has_remains:
                self._database.execute("VACUUM")

    def copy_to(self, path: Path) -> None:
        """Safe while another window is saving."""
        with (
            self._failing("cannot be copied"),
            atomic_path(path) as scratch,
            closing(sqlite3.connect(scratch)) as copy,
        ):
            self._database.backup(copy)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _hold(self, document: Document, fits: list[StoredFit]) -> None:
        self.saved = self._needed = document
        for fit in fits:
            self._fits[fit.key] = ref(fit)
            fit.read_from(partial(self._read_fit, fit.key))

    def _packed_fit(self, key: str) -> bytes:
        with self._failing("is damaged"):
            return self._database.execute("SELECT result FROM fits WHERE key = ?", (key,)).fetchone()[0]

    def _read_fit(self, key: str) -> FitResult:
        with self._failing("is damaged"):
            return records.unpack_fit(self._packed_fit(key))

    @contextmanager
    def _failing(self, how: str) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, msgspec.DecodeError, zlib.error, ValueError, TypeError, KeyError) as error:
            raise InputError(f"{self.path}: {how}: {error}") from error


def database_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows share's server is part of the path: file:////server/."""
    return "file:///" + quote(_to_bytes(path).removeprefix(b"/"), safe="/:")


def _check_header(path: Path) -> int:
    """Returns the format. Without SQLite, which might tidy up a file that has to be left untouched."""
    with error_context(path), path.open("rb") as file:
        header = file.read(72).ljust(72)
    version, _, application = struct.unpack(">3I", header[60:])
    if not header.startswith(b"SQLite format 3\0") or application != _APPLICATION_ID:
        raise InputError(f"{path}: is not a symgui project")
    if version > FORMAT:
        raise InputError(
            f"{path}: was saved by a newer symgui, in format {version}: update symgui to open it"
        )
    return version


def _write(
    database: sqlite3.Connection, folder: Path, old: Document | None, new: Document, stored: set[str]
) -> list[StoredFit]:
    """Bring the tables from `old` to `new`. Returns the fits that were not `stored` before."""
    change = compare(old or Document(), new)
    if old is None:
        database.execute("DELETE FROM photos")
    if old is None or change.fields - {"photos"}:
        database.execute("DELETE FROM project")
        database.execute("INSERT INTO project VALUES (?, ?)", (_to_bytes(folder), records.pack_settings(new)))
    added: dict[str, StoredFit] = {}
    blank, packed_blank = Entry(), records.pack_entry(Entry())  # A folder that was just opened is all blanks.
    for path in change.photos:
        if (entry := new.photos.get(path)) is None:
            database.execute("DELETE FROM photos WHERE path = ?", (_to_bytes(path),))
            continue
        packed = packed_blank if entry == blank else records.pack_entry(entry)
        database.execute(
            "INSERT INTO photos VALUES (0, ?, ?, ?) "
            "ON CONFLICT (path) DO UPDATE SET stamp = excluded.stamp, faces = excluded.faces",
            (_to_bytes(path), records.pack_stamp(entry), packed),
        )
        for fit in entry.fits:
            if fit.key not in stored and fit.key not in added:
                database.execute(_ADD_FIT, (fit.key, records.pack(fit.result)))
                added[fit.key] = fit
    if change.listing:
        positions = enumerate(map(_to_bytes, new.photos))
        database.executemany("UPDATE photos SET position = ?1 WHERE path = ?2 AND position != ?1", positions)
    return list(added.values())


def _with_scans_followed(document: Document, old_folder: Path, folder: Path) -> Document:
    scans = {path: entry.truth.scan for path, entry in document.photos.items() if entry.truth.scan}
    followed = zip(scans, _follow([*scans.values()], old_folder, folder), strict=True)
    return document.with_truths(
        {path: replace(document.photos[path].truth, scan=scan) for path, scan in followed}
    )


def _follow(paths: list[Path], old_folder: Path, folder: Path) -> list[Path]:
    """The files at the same place relative to the project, where there are any.

    A file that is in neither place goes where its neighbours went, since it may be there under a new name.
    """
    relative = {path: posixpath.relpath(path.as_posix(), old_folder.as_posix()) for path in paths}
    new = {
        path: Path(posixpath.normpath(posixpath.join(folder.as_posix(), relative[path]))) for path in paths
    }
    found = {path for path in paths if new[path].exists()}
    moved_folders = {path.parent for path in found}
    return [
        new[path] if path in found or (path.parent in moved_folders and not path.exists()) else path
        for path in paths
    ]


def _to_bytes(path: PurePath) -> bytes:
    return path.as_posix().encode(errors="surrogateescape")


def _to_path(stored: bytes) -> Path:
    return Path(str(stored, errors="surrogateescape"))
