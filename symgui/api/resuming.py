"""Lets a batch carry on where it stopped.

A finished photo leaves a receipt: one hash of all that went into its files, and of the files themselves. So a
photo is passed over only if it would get those very files again, and none is missing or changed.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from symgui.api.fitter import Fitter
from symgui.errors import InputError
from symgui.io.output import has_receipt, keep_receipt
from symgui.io.stamp import stamp_of
from symgui.results.fit_folder import PhotoFolder


@dataclass(frozen=True)
class Turn:
    """One photo's turn in a batch."""

    place: PhotoFolder
    mark: Callable[[], str | None]
    at_start: str | None

    @classmethod
    def of(cls, fitter: Fitter, place: PhotoFolder, work: str | None) -> "Turn":
        """`work` is the `code_mark`, with any other option that shapes the files. None is never resumed."""

        def mark() -> str | None:
            with suppress(InputError):  # The fit will say what is wrong.
                if work and (inputs := fitter.mark(place.photo)):
                    return f"{work} {inputs}"
            return None

        return cls(place, mark, mark())

    @property
    def is_done(self) -> bool:
        return self.at_start is not None and has_receipt(self._receipt(self.place.folder))

    def finish(self, folder: Path) -> None:
        """Once its files are in `folder`. There is no receipt if an input changed meanwhile."""
        if self.at_start is not None and self.mark() == self.at_start:
            keep_receipt(self._receipt(folder))

    def _receipt(self, folder: Path) -> bytes:
        files = [(name, stamp_of(folder / name)) for name in self.place.names]
        return hashlib.sha256(f"{self.at_start} {files}".encode()).digest()
