"""The one rule for files that are there already.

An input is never replaced. A picture or mesh that the user named as the output may be, as may our own earlier
result for the same photo. Anything else is replaced only with `--replace`, or after a question.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from symgui.errors import InputError


def check_targets(guarded: Iterable[Path], replace: bool) -> None:
    """Refuse, before anything is written, if one of the files that need the user's leave is there."""
    if not replace and (present := existing(guarded)):
        others = f" (with {len(present) - 1} more)" if present[1:] else ""
        raise InputError(
            f"{present[0]}: is there already{others}, so nothing was written; add --replace to replace it"
        )


def check_not_inputs(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Files are compared by identity, so a link or another spelling of an input's name is refused too."""
    present = {_identity(path): path for path in targets if path.exists()}
    for source in inputs if present else ():
        if source.exists() and (target := present.get(_identity(source))):
            raise InputError(f"{target}: is an input, which is never replaced; write to another name")


def existing(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if os.path.lexists(path)]


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
