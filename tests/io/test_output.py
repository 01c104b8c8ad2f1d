"""A result's files under crashes and errors."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from symgui.errors import InputError
from symgui.io.atomic import check_writable
from symgui.io.output import Output

NAMES = ("mesh.obj", "texture.png", "fit.json")
RENAMES = 2 * len(NAMES)

DYING = """
import os, sys
from pathlib import Path
from symgui.io.output import Output
left, rename = int(sys.argv[1]), Path.replace
def dying(*paths):
    global left
    left -= 1
    return os._exit(9) if left < 0 else rename(*paths)
Path.replace = dying
paths = tuple(map(Path, sys.argv[2:]))
Output(paths, "photo").write({path: "new" for path in paths})
"""


@pytest.fixture
def output(tmp_path):
    output = Output(tuple(tmp_path / "out" / name for name in NAMES), "photo")
    output.write(dict.fromkeys(output.paths, "old"))
    (tmp_path / "out/notes.txt").write_text("mine")
    return output


def listing(output):
    return {path.name: path.is_file() and path.read_text() for path in output.paths[0].parent.iterdir()}


@pytest.mark.parametrize("renames", range(RENAMES))
def test_a_kill_at_any_rename_mixes_nothing_and_the_next_run_mends_it(output, renames):
    assert subprocess.run([sys.executable, "-c", DYING, str(renames), *output.paths]).returncode == 9
    left = {name: text for name, text in listing(output).items() if name in NAMES}
    assert len(set(left.values())) <= 1
    assert "fit.json" not in left or len(left) == len(NAMES)
    output.write(dict.fromkeys(output.paths, "again"))
    assert listing(output) == {**dict.fromkeys(NAMES, "again"), "notes.txt": "mine"}


@pytest.mark.parametrize("renames", range(RENAMES))
@pytest.mark.parametrize(("error", "raised"), [(PermissionError, InputError), (KeyboardInterrupt,) * 2])
def test_an_error_at_any_rename_brings_the_old_files_back(output, monkeypatch, renames, error, raised):
    before, rename, calls = listing(output), Path.replace, iter(range(99))

    def failing(*paths):
        if next(calls) == renames:
            raise error
        return rename(*paths)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(raised):
        output.write(dict.fromkeys(output.paths, "new"))
    assert listing(output) == before


def test_only_our_own_outdated_files_are_removed(output):
    output.paths[1].write_text("edited")
    Output(output.paths, "photo", replace=True).write({output.paths[2]: "new"})
    assert listing(output) == {"texture.png": "edited", "fit.json": "new", "notes.txt": "mine"}


def test_a_folder_that_refuses_files_is_tried_once(tmp_path, monkeypatch):
    """As on Windows, where `os.access` calls such a folder writable."""
    tries = []

    def refuse(*_, **__):
        tries.append(1)
        assert len(tries) < 5
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="Permission denied"):
        patch.setattr(os, "open", refuse)
        patch.setattr(Path, "open", refuse)
        patch.setattr("tempfile._O_TMPFILE_WORKS", False, raising=False)
        patch.setattr("tempfile._os", type("Windows", (), {**vars(os), "name": "nt"}))
        check_writable(tmp_path)
    assert len(tries) == 1
