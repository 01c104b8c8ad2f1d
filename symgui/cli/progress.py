"""What a command says: its progress bar, notes and errors on standard error, and its tables."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from symgui.runtime.progress import Report, unreported


@contextmanager
def progress_bar() -> Iterator[Report]:
    """Shows a job's steps and the fraction that is done, from the first that it reports."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield unreported
        return
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    console = Console(stderr=True)
    with Progress(
        TextColumn("{task.description}", markup=False),
        *Progress.get_default_columns()[1:],
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("", total=1, visible=False)
        yield lambda step, done: bar.update(task, description=step, completed=done, visible=True)


def warn(*messages: object) -> None:
    for message in messages:
        print(f"symgui: {message}", file=sys.stderr)


def print_notes(about: object, notes: Iterable[str]) -> None:
    warn(*(f"{about}: {note}" for note in notes))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first row holds the headings. Nothing is read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for title in rows[0]:
        table.add_column(Text(title), overflow="fold")
    for row in rows[1:]:
        table.add_row(*map(Text, row))
    Console().print(table)
