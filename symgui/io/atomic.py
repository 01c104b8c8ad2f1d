"""Writes that leave either the old file or the whole new one."""

import errno
import os
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from symgui.errors import InputError


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path with `path`'s suffix, and move it to `path` if the block ends well."""
    scratch = path.with_name(f".{uuid.uuid4().hex[:12]}.partial{path.suffix}")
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
            # Text may quote a file name whose bytes are not Unicode.
            scratch.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


def check_writable(folder: Path) -> None:
    """Make the folder, so that a long job fails at its start and not at its end."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from error
