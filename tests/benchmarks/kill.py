"""kill -9 at random moments of edits, autosaves and saves: python -m tests.benchmarks.kill [KILLS]."""

import random
import statistics
import sys
import tempfile
from pathlib import Path

from rich import print
from rich.table import Table

from tests.gui.killed import kill_once
from tests.gui.work import portraits

KILLS_PER_PROJECT = 5

if __name__ == "__main__":
    kills, rng, lost = int(sys.argv[1]) if sys.argv[1:] else 200, random.Random(0), []
    while len(lost) < kills:
        with tempfile.TemporaryDirectory() as scratch:
            portraits(Path(scratch, "photos"), 20)
            lost += [kill_once(Path(scratch), rng) for _ in range(KILLS_PER_PROJECT)]
    table = Table("Kills, each leaving readable projects", "Median work lost", "Most lost", "Target")
    table.add_row(str(len(lost)), f"{statistics.median(lost):.2f} s", f"{max(lost):.2f} s", "2 s")
    print(table)
    sys.exit(max(lost) > 2)
