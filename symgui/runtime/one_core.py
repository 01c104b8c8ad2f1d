"""Keeps the linear algebra on one thread.

A fit's products are too small to gain from more, and their rounding would depend on the number of cores. This
way the window, a batch and a script all get the same numbers, and the other cores stay free for other photos.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import scipy.linalg  # noqa: F401 (the controller limits only libraries that are already loaded)
from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limit = ExitStack()
_users = 0


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def stay_on_one_core() -> None:
    """For the rest of the process."""
    global _users
    with _lock:
        if _users == 0:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1


@contextmanager
def one_core() -> Iterator[None]:
    """The limit is the whole process's, so it is lifted only when the last thread that needs it has left."""
    global _users
    stay_on_one_core()
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()
