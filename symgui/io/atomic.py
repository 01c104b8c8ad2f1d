"""Writes that leave either the old file or the whole new one."""

import errno
import os
import shutil
import uuid
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from symgui.errors import InputError

_STAGE = ".symgui-{}.partial"


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path with `path`'s suffix, and move it to `path` if the block ends well."""
    scratch = path.with_name(f".{_unique()}.partial{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_atomically(path: Path, content: bytes | str) -> None:
    """Text is written as UTF-8 with its line ends unchanged."""
    write_together({path: content})


def write_together(files: Mapping[Path, bytes | str]) -> None:
    """Like `write_atomically`, but no file is replaced until all are written. They land in this order."""
    with ExitStack() as stack:
        for path, content in reversed(list(files.items())):
            scratch = stack.enter_context(atomic_path(path))
            if path.is_dir():
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
            scratch.write_bytes(as_bytes(content))


def swap_files(files: Mapping[Path, bytes], outdated: Iterable[Path] = ()) -> None:
    """Put one result's files, all in one folder, in place of the earlier result's, and remove the `outdated`.

    No system renames several files at once. So all the old ones leave before any new one comes, and a crash
    leaves part of one result but never a mixture. The last file leaves first and comes last. An error
    brings the old files back. The caller has made sure that none of the paths is a folder.
    """
    old = [path for path in (*reversed(list(files)), *outdated) if os.path.lexists(path)]
    if len({*files, *old}) == 1:
        write_together(files)
        return
    blamed = next(iter(files))
    # The staging folder is named after these files, so that one left by a crash can be found and removed.
    kind = f"{zlib.crc32(os.fsencode(blamed.name)):08x}"
    stage = blamed.with_name(_STAGE.format(f"{kind}-{_unique()}"))
    moves = [(path, stage / "old" / path.name) for path in old]
    moves += [(stage / path.name, path) for path in files]
    done = 0
    try:
        (stage / "old").mkdir(parents=True)
        for blamed, content in files.items():
            with (stage / blamed.name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for source, target in moves:
            blamed = stage.with_name(source.name)
            done += 1
            source.replace(target)
    except BaseException as error:
        # If a move cannot be undone, the stage stays, since it holds the old files.
        with suppress(OSError):
            for source, target in reversed(moves[:done]):
                if not os.path.lexists(source):
                    target.replace(source)
            shutil.rmtree(stage)
        if isinstance(error, OSError):
            raise InputError(f"{blamed}: cannot be written: {error.strerror or error}") from error
        raise
    for left in stage.parent.glob(_STAGE.format(f"{kind}-*")):
        shutil.rmtree(left, ignore_errors=True)


def as_bytes(content: bytes | str) -> bytes:
    """Text may quote a file name whose bytes are not Unicode."""
    return content.encode(errors="replace") if isinstance(content, str) else content


def check_writable(folder: Path) -> None:
    """Make the folder, so that a long job fails at its start and not at its end."""
    # On Windows `tempfile` takes a refusal for a clash of names, and tries again and again (CPython 66305).
    probe = folder / f".{_unique()}.partial"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.open("xb").close()
        probe.unlink()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from error


def _unique() -> str:
    return uuid.uuid4().hex[:12]
