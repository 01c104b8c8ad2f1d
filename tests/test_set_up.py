import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")


@pytest.fixture
def machine(monkeypatch):
    """Sets up for the tests on a machine that has only these programs. Gives the commands that were run."""
    script = runpy.run_path(str(Path(__file__).parents[1] / "packaging" / "system_packages.py"))

    def set_up(programs, user=1000, status=0):
        commands = []
        monkeypatch.setattr(shutil, "which", lambda name: name if name in programs else None)
        monkeypatch.setattr(subprocess, "call", lambda command: commands.append(command) or status)
        monkeypatch.setattr("os.geteuid", lambda: user)
        script["ensure"](script["VIRTUAL_SCREEN"])
        return commands

    return set_up


def test_only_what_is_missing_is_installed(machine):
    assert machine({"apt-get", "Xvfb", "xauth"}) == []
    (command,) = machine({"apt-get", "xauth"}, user=0)
    assert command[-1].endswith("--no-install-recommends xvfb")
    assert "sudo" not in command


@pytest.mark.parametrize("programs", [{"apt-get"}, {"apt-get", "sudo"}])
def test_without_the_right_to_install_the_line_is_printed(machine, programs):
    with pytest.raises(SystemExit, match=r"\nsudo sh -c 'apt-get update.* xvfb xauth'$"):
        machine(programs, status=1)


def test_other_distributions_are_told_what_is_missing(machine):
    with pytest.raises(SystemExit, match=r"package manager.*Xvfb, xauth"):
        machine(set())
