"""A fit's result that need not stay in memory, so that thousands of them cost next to nothing."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING
from weakref import ref

if TYPE_CHECKING:
    from symgui.fitting.result import FitResult

_RECENT_RESULTS = 8


class StoredFit:
    """Its value never changes, only where it is kept: in memory, and once saved in the project file."""

    __slots__ = ("__weakref__", "_in_use", "_load", "key", "stamp")

    def __init__(self, key: str, stamp: str, load: Callable[[], FitResult]) -> None:
        self.key = key
        self.stamp = stamp
        """That of the picture that was fitted."""
        self._load = load
        self._in_use: ref[FitResult] | None = None

    @classmethod
    def of(cls, result: FitResult, stamp: str = "") -> StoredFit:
        return cls(uuid.uuid4().hex, stamp, lambda: result)

    @property
    def result(self) -> FitResult:
        """The very same object for as long as anyone holds it, so that `is` tells whether it has changed."""
        result = self._in_use and self._in_use()
        if result is None:
            result = self._load()
            self._in_use = ref(result)
        return _keep_a_while(result)

    def read_from(self, load: Callable[[], FitResult]) -> None:
        self._load = load


@lru_cache(maxsize=_RECENT_RESULTS)
def _keep_a_while(result: FitResult) -> FitResult:
    return result


def forget_recent_results() -> None:
    _keep_a_while.cache_clear()
