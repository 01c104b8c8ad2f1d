import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from symgui.cli.main import with_command
from tests.gui.killed import kill_once
from tests.gui.work import portraits

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's displays and signals")
COMMAND = [sys.executable, "-c", "from symgui.cli.main import main; main()"]
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}


def symgui(*arguments, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=300,
    )


def test_paths_go_to_the_window_and_commands_do_not():
    assert with_command([]) == ["open"]
    assert with_command(["a.jpg", "fit"]) == ["open", "a.jpg", "fit"]
    assert with_command(["fit", "a.jpg"]) == ["fit", "a.jpg"] and with_command(["--help"]) == ["--help"]


@linux_only
def test_with_no_display_the_message_points_to_fit():
    run = symgui(**NO_DISPLAY)
    assert run.returncode == 1 and "symgui fit" in run.stderr and run.stderr.count("\n") == 1
    assert "fitt: there is no such file, folder or command" in symgui("fitt").stderr


@linux_only
def test_the_demo_without_a_display_writes_the_fit_and_a_picture(tmp_path):
    run = symgui("demo", "--out", tmp_path, **NO_DISPLAY)
    assert run.returncode == 0 and str(tmp_path / "comparison.png") in run.stdout
    assert Image.open(tmp_path / "comparison.png").size == (3 * 512, 512)
    assert len(json.loads((tmp_path / "portrait" / "fit.json").read_text())["stages"]) == 5


@linux_only
def test_the_demo_runs_in_a_window_that_has_no_opengl(tmp_path):
    run = symgui("demo", "--out", tmp_path, QT_XCB_GL_INTEGRATION="none")
    assert run.returncode == 0 and "Traceback" not in run.stderr, run.stderr
    assert json.loads((tmp_path / "portrait" / "fit.json").read_text())["l1"] < 16
    with Image.open(tmp_path / "window.png") as window:
        red, _, blue = window.convert("RGB").getpixel((int(0.87 * window.width), int(0.33 * window.height)))
    assert red > blue + 20, "the 3D viewer shows skin"


@linux_only
def test_ctrl_c_closes_the_window_in_good_order(tmp_path, home):
    (photo,) = portraits(tmp_path, 1)
    with subprocess.Popen([*COMMAND, str(photo)], stderr=subprocess.PIPE, text=True) as app:
        while app.poll() is None and not list(home.glob("untitled/[!.]*.symgui")):
            time.sleep(0.05)
        app.send_signal(signal.SIGINT)
        assert "Traceback" not in app.communicate(timeout=120)[1] and app.returncode == 130
    assert not list(home.glob("untitled/*.lock"))


def test_a_killed_app_leaves_whole_projects_that_the_next_one_takes_up(tmp_path):
    portraits(tmp_path / "photos", 4)
    rng = random.Random(0)
    for _ in range(2):
        kill_once(tmp_path, rng, once_saved=True)
    assert list(tmp_path.rglob("*.symgui"))


def test_no_kernel_leaves_the_choice_of_its_cache_to_numba():
    package = Path(sys.modules["symgui"].__file__).parent
    assert [path.name for path in package.rglob("*.py") if "cache=True" in path.read_text("utf-8")] == []
