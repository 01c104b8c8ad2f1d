"""How long jobs say where they are."""

from collections.abc import Callable

Report = Callable[[str, float], None]
"""Takes what is being done, and the fraction of the job that is done. Raise `Cancelled` in it to stop."""
FractionDone = Callable[[float], None]


def unreported(step: str, done: float) -> None:
    pass


def within(report: Report, start: float, end: float) -> Report:
    """For a part of a job that runs from `start` to `end` of the whole."""
    return lambda step, done: report(step, start + (end - start) * done)
