"""How long jobs on models say where they are."""

from collections.abc import Callable

Report = Callable[[str, float], None]
"""Takes what is being done, and how much of the job is done, from 0 to 1. Raise `Cancelled` in it to stop."""


def unreported(step: str, done: float) -> None:
    pass


def within(report: Report, start: float, end: float) -> Report:
    """For a part of a job that runs from `start` to `end` of the whole."""
    return lambda step, done: report(step, start + (end - start) * done)
