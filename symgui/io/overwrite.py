"""The one rule for files that are there already.

An input is never replaced. A picture or mesh that the user named as the output may be, as may our own earlier
result for the same photo. Anything else is replaced only with `--replace`, or after a question.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from symgui.errors import InputError


class InTheWayError(InputError):
    """Files are there that need the user's leave. The window asks about `paths`."""

    paths: Sequence[Path] = ()


def check_targets(guarded: Iterable[Path], replace: bool) -> None:
    """Refuse, before anything is written, if one of the files that need the user's leave is there."""
    if not replace and (present := existing(guarded)):
        others = f" (with {len(present) - 1} more)" if present[1:] else ""
        error = InTheWayError(
            f"{present[0]}: is there already{others}, so nothing was written; add --replace to replace it"
        )
        error.paths = present
        raise error


def check_not_inputs(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    if found := inputs_among(targets, inputs):
        raise InputError(f"{found[0]}: is an input, which is never replaced; write to another name")


def inputs_among(targets: Iterable[Path], inputs: Iterable[Path]) -> list[Path]:
    """Files are compared by identity, so a link or another spelling of an input's name is found too."""
    present = {identity: path for path in targets if (identity := _identity(path))}
    identities = map(_identity, inputs if present else ())
    return [present[identity] for identity in identities if identity and identity in present]


def existing(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if os.path.lexists(path)]


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    # Some of Windows' network and cloud drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()
