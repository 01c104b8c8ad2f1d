"""Collects garbage on the GUI thread alone: a Qt object that is freed on a worker's crashes the process."""

import gc

from PySide6.QtCore import QObject

from symgui.gui.timers import ticker

_INTERVAL_MS = 200


def collect_garbage_here(parent: QObject) -> None:
    """Before the first thread starts. The timer also lets Python notice a signal while Qt's loop waits."""
    gc.disable()
    ticker(parent, _collect, _INTERVAL_MS).start()


def _collect() -> None:
    """By the thresholds that the interpreter would use."""
    due = [count > most for count, most in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else int(due[1]))
