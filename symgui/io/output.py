"""Writes a result's files under the rule of `overwrite.py`, and remembers which files are our own.

The app's folder has a receipt for each file written: hashes of its content and its place, and its owner,
which for a fit or an export is the photo. A file that was edited since has no receipt, and so is the user's.
"""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from symgui.errors import InputError
from symgui.io.atomic import as_bytes, swap_files
from symgui.io.folders import data_folder
from symgui.io.overwrite import check_not_inputs, check_targets, existing
from symgui.io.stamp import stamp_of

_RECEIPTS = "written.sqlite"
_WAIT_SECONDS = 30
_TABLE = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS receipts (content, owner, place, PRIMARY KEY (content, owner, place))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS places ON receipts (place);
CREATE TABLE IF NOT EXISTS finished (receipt PRIMARY KEY) WITHOUT ROWID;
COMMIT;
"""


@dataclass(frozen=True)
class Output:
    paths: tuple[Path, ...]
    """All in one folder."""
    owner: str
    """What the result is of. It may take the place of an untouched earlier result with the same owner."""
    inputs: Collection[Path] = ()
    replace: bool = False
    named: Path | None = None
    """A picture or mesh that the user named as the output."""
    recognise: Callable[[], Iterable[Path]] = tuple
    """Finds the owner's untouched files among those that were not written here with receipts."""

    def check(self) -> None:
        """Refuse before the slow work. `write` checks again."""
        self._check_replaceable()
        if not self.replace and existing(self.paths):
            with _receipts() as receipts:
                self._adopt(receipts)
                check_targets(self._guarded(receipts), self.replace)

    def write(self, contents: Mapping[Path, bytes | str], guard: Callable[[], None] = lambda: None) -> None:
        """`contents` land in their order, and our earlier files at the other `paths` go.

        No other run writes between `guard`, which may refuse, and the last file's landing.
        """
        files = {path: as_bytes(content) for path, content in contents.items()}
        with _receipts() as receipts:
            self._adopt(receipts)
            # Receipts are written first, so that any file that a crash leaves is known to be ours.
            self._record(receipts, {path: hashlib.sha256(data).digest() for path, data in files.items()})
            # SQLite's lock works on every system, between threads too, and ends with its process.
            receipts.execute("BEGIN IMMEDIATE")
            guard()
            self._check_replaceable()
            check_targets(self._guarded(receipts), self.replace)
            outdated = [p for p in self.paths if p not in files and self.owner in _owners(receipts, p)]
            swap_files(files, outdated)

    def _check_replaceable(self) -> None:
        check_not_inputs(self.paths, self.inputs)
        if folder := next((path for path in self.paths if path.is_dir()), None):
            raise InputError(f"{folder}: cannot be written: a folder has that name")

    def _guarded(self, receipts: sqlite3.Connection) -> Iterator[Path]:
        unnamed = (path for path in existing(self.paths) if path != self.named)
        return (path for path in unnamed if self.owner not in _owners(receipts, path))

    def _adopt(self, receipts: sqlite3.Connection) -> None:
        def never_written(path: Path) -> bool:
            return not receipts.execute("SELECT 1 FROM receipts WHERE place = ?", [_place(path)]).fetchall()

        if not self.replace and any(map(never_written, self._guarded(receipts))):
            self._record(receipts, {path: _content(path) for path in self.recognise() if never_written(path)})

    def _record(self, receipts: sqlite3.Connection, contents: Mapping[Path, bytes]) -> None:
        rows = [(content, self.owner, _place(path)) for path, content in contents.items() if content]
        with receipts:
            receipts.executemany("INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)", rows)


def has_other_owner(paths: Iterable[Path], owner: str) -> bool:
    """Whether one of the files is our result for something else than `owner`."""
    if not (present := existing(paths)):
        return False
    with _receipts(reading=True) as receipts:
        return any(owners and owner not in owners for owners in (_owners(receipts, path) for path in present))


def keep_receipt(receipt: bytes) -> None:
    """For a finished piece of work."""
    with _receipts() as receipts, receipts:
        receipts.execute("INSERT OR IGNORE INTO finished VALUES (?)", [receipt])


def has_receipt(receipt: bytes) -> bool:
    with _receipts() as receipts:
        return bool(receipts.execute("SELECT 1 FROM finished WHERE receipt = ?", [receipt]).fetchall())


def _owners(receipts: sqlite3.Connection, path: Path) -> set[str]:
    rows = receipts.execute("SELECT owner FROM receipts WHERE content = ?", [_content(path)])
    return {owner for (owner,) in rows}


def _content(path: Path) -> bytes:
    return bytes.fromhex(stamp_of(path)) if os.path.isfile(path) else b""


def _place(path: Path) -> bytes:
    return hashlib.sha256(bytes(path.parent.resolve() / path.name)).digest()


@contextmanager
def _receipts(reading: bool = False) -> Iterator[sqlite3.Connection]:
    path = data_folder() / _RECEIPTS
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        receipts = _opened(path, reading)
    except (OSError, sqlite3.Error):
        # Commands work where the app's folder may not be written. More of our files then count as the user's.
        receipts = _opened(":memory:", reading=False)
    try:
        with closing(receipts):
            yield receipts
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot be written: {error}") from error


def _opened(place: Path | str, reading: bool) -> sqlite3.Connection:
    receipts = sqlite3.connect(place, _WAIT_SECONDS)
    try:
        receipts.executescript("SELECT 1 FROM receipts LIMIT 1" if reading else _TABLE)
    except sqlite3.Error:
        receipts.close()
        raise
    return receipts
