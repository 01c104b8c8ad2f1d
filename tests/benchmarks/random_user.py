"""A long run of the random user: python -m tests.benchmarks.random_user [ACTIONS [SEED]]. Needs a display."""

import faulthandler
import os
import sys
import tempfile
import threading
import traceback
from pathlib import Path

from PySide6.QtWidgets import QApplication
from rich import print
from rich.table import Table

from symgui.gui.session.session import Session
from symgui.gui.shell.housekeeping import collect_garbage_here
from symgui.gui.shell.window import MainWindow
from symgui.io.folders import data_folder
from tests.gui.random_user import RandomUser, users_work
from tests.gui.work import hurry, portraits, wait_for_quiet, wait_until

HANG_SECONDS = 120


def soak(folder, actions, seed):
    os.environ["SYMGUI_HOME"] = str(folder / "home")
    QApplication([])
    session, errors = Session(data_folder()), {}
    collect_garbage_here(session)
    window = MainWindow(session)
    user = RandomUser(window, seed)

    def note(error):
        details = "".join(traceback.format_exception(error))
        if details not in errors:
            errors[details] = user.last
            sys.stderr.write(f"After {user.last}:\n{details}")

    session.notices.crashed.connect(note)
    sys.excepthook = lambda _, error, __: note(error)
    window.resize(1366, 768)
    window.show()
    hurry(session, 2)
    session.importer.open(photos := portraits(folder / "photos", 4))
    wait_until(lambda: window.workspaces.built)
    for work in (
        lambda: session.people.join(photos[:3]),
        session.batch.fit_all,
        session.store.undo_stack.clear,
    ):
        wait_for_quiet(session)
        work()
    start = users_work(session.document)

    user.run(actions, lambda: faulthandler.dump_traceback_later(HANG_SECONDS, exit=True))
    session.fitting.set_live(False)
    wait_for_quiet(session)
    steps, end = session.store.undo_stack.index(), users_work(session.document)
    session.store.undo_stack.setIndex(0)
    undone = users_work(session.document) == start
    session.store.undo_stack.setIndex(steps)
    redone = users_work(session.document) == end
    window.close()
    session.close()
    leaked = [
        t.name for t in threading.enumerate() if not t.name.startswith(("Main", "Dummy", "head-renderer"))
    ]

    table = Table("Random user", f"seed {seed}")
    table.add_row("Actions", str(actions))
    table.add_row("In each panel", ", ".join(f"{title} {count}" for title, count in user.visited.items()))
    table.add_row("Exceptions", str(len(errors)))
    table.add_row("Leaked threads", str(len(leaked)))
    table.add_row(f"Undoing all {steps} steps returns to the start", str(undone))
    table.add_row("Redoing them returns to the end", str(redone))
    print(table)
    return not errors and not leaked and undone and redone


if __name__ == "__main__":
    faulthandler.enable()
    actions, seed = [*map(int, sys.argv[1:]), *(10_000, 1)[len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not soak(Path(scratch), actions, seed))
