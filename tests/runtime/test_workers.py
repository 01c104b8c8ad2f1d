import multiprocessing
import os
import subprocess
import sys
import threading

import pytest

from symgui.errors import InputError
from symgui.runtime.workers import run_each


def test_failures_are_reported_and_the_rest_goes_on():
    def work(item):
        if item == 1:
            raise InputError("one.jpg: no good")
        return 6 // (item - 2)

    outcomes = list(run_each(work, range(4), jobs=1))
    assert [outcome.value for outcome in outcomes] == [-3, None, None, 6]
    assert outcomes[1].error == "one.jpg: no good"
    assert "ZeroDivisionError" in outcomes[2].error


def test_a_worker_that_dies_fails_only_its_own_item():
    items = ["1 + 1", "__import__('os')._exit(3)", "2 + 2", "__import__('os').getpid()"]
    outcomes = {outcome.item: outcome for outcome in run_each(eval, items, jobs=2)}
    assert [outcomes[items[0]].value, outcomes[items[2]].value] == [2, 4]
    assert "died" in outcomes[items[1]].error
    assert outcomes[items[3]].value not in (None, os.getpid())


def test_a_worker_that_dies_between_items_does_not_end_the_batch():
    def items():
        yield from (-1, -2)
        for worker in multiprocessing.active_children():
            worker.kill()
        for thread in threading.enumerate():
            # A pool's own thread ends once it has marked the pool as broken.
            if type(thread).__name__ == "_ExecutorManagerThread":
                thread.join()
        yield from (-3, -4)

    values = {outcome.item: outcome.value for outcome in run_each(abs, items(), jobs=2)}
    assert len(values) == 4 and (values[-3], values[-4]) == (3, 4)


def test_nothing_is_begun_after_a_stop():
    done = []
    done.extend(run_each(abs, range(100), jobs=2, should_stop=lambda: bool(done)))
    assert 1 <= len(done) <= 3


_STARTER = """
import os, sys, threading
from symgui.runtime.workers import run_each, started_workers

loaded_in = []

def load():
    loaded_in.append(os.getpid())

def work(item):
    return os._exit(3) if item == 2 else loaded_in == [os.getppid()]

if __name__ == "__main__":
    if sys.argv[1] == "threaded":
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    with started_workers(2, load):
        if sys.argv[1] != "unused":
            values = {each.item: each.value for each in run_each(work, range(4), 2)}
            print(values[0], values[1], values[2], values[3] is not None)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Workers are forked only on Linux.")
@pytest.mark.parametrize(
    ("case", "said"),
    [("alone", "True True None True"), ("threaded", "False False None True"), ("unused", "")],
)
def test_workers_share_what_was_loaded_unless_another_thread_runs(tmp_path, case, said):
    (script := tmp_path / "starter.py").write_text(_STARTER)
    variables = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output([sys.executable, script, case], env=variables, text=True, timeout=120)
    assert printed.strip() == said
