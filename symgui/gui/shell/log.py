"""The log of unexpected errors."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from symgui.io.folders import data_folder

_LARGEST_LOG_BYTES = 500_000


def log_path() -> Path:
    return data_folder() / "symgui.log"


def start_log() -> None:
    """Errors go to standard error, and to the log if its folder can be written to."""
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handlers.append(
            RotatingFileHandler(log_path(), "a", _LARGEST_LOG_BYTES, 1, "utf-8", errors="replace")
        )
    for handler in handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        logging.getLogger("symgui").addHandler(handler)
