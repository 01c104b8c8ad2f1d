"""What a long command says on standard error: its progress bar, and notes."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Shows a job's steps and the share that is done, from the first that it reports."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1, visible=False)
        yield lambda step, done: bar.update(task, description=step, completed=done, visible=True)


def print_notes(about: object, notes: Iterable[str]) -> None:
    for note in notes:
        print(f"symgui: {about}: {note}", file=sys.stderr)
