"""Cost curves as a table: one row an iteration, one column a term."""

from collections.abc import Sequence
from pathlib import Path

from symgui.analysis.curves import terms_in
from symgui.fitting.result import Progress
from symgui.io.atomic import write_atomically
from symgui.io.spreadsheet import csv_text


def write_curves(path: Path, runs: Sequence[tuple[str, Sequence[Progress]]]) -> None:
    """`runs` are names with histories. Stages count from 1, and an unused term's cell is empty."""
    terms = terms_in([step for _, history in runs for step in history])
    rows: list[list[object]] = [
        ["run", "stage", "region", "iteration", "accepted", "rebound", "damping", "total", *terms]
    ]
    for name, history in runs:
        for step in history:
            place = [name, step.stage + 1, step.region, step.iteration, int(step.accepted), int(step.rebound)]
            rows.append([*place, step.damping, step.total, *map(step.costs.get, terms)])
    write_atomically(path, csv_text(rows))
