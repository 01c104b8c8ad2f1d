import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import numba
import pytest

from symgui.runtime.kernel_cache import filling_cache
from symgui.runtime.kernels import kernel


def twice(value):
    return 2 * value


@pytest.mark.parametrize("user_cache_is_writable", [True, False])
def test_folders_that_windows_refuses_are_not_tried_for_ever(tmp_path, monkeypatch, user_cache_is_writable):
    """There `os.access` calls every folder writable, so `tempfile` takes a refusal for a name in use."""
    refused, real_open = [], os.open

    def guarded_open(path, flags, *rest, **named):
        if user_cache_is_writable and Path(path).is_relative_to(tmp_path / "cache"):
            return real_open(path, flags, *rest, **named)
        refused.append(path)
        assert len(refused) < 20
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "locked"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *names, **options: tmp_path / "cache")
    with monkeypatch.context() as windows:
        windows.setattr(os, "open", guarded_open)
        windows.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        compiled = kernel()(twice)
    assert str(tmp_path / "locked") == numba.config.CACHE_DIR
    assert compiled(21) == 42
    assert any(tmp_path.rglob("*.nbi")) == user_cache_is_writable


_USER = """
import sys
import numpy as np
from symgui.runtime.kernels import kernel

@kernel()
def doubled(values):
    return np.repeat(values, 2)

print(doubled(np.arange(2)), "numba.typed.typedlist" in sys.modules, end=" ")
if sys.argv[1:]:
    print(doubled(np.ones(1)))
"""


def test_a_cached_kernel_runs_without_the_compiler_which_comes_when_it_is_needed(tmp_path):
    (script := tmp_path / "user.py").write_text(_USER)
    variables = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.check_output([sys.executable, script, *more], env=variables, text=True).strip()
        for more in ([], ["another type"])
    )
    assert (first, second) == ("[0 0 1 1] True", "[0 0 1 1] False [1. 1.]")


_FIT = """
import symgui
from symgui.io.samples import sample_portrait
symgui.fit_photo(sample_portrait()).hair
"""


def test_the_window_has_an_empty_cache_filled_with_all_that_a_fit_needs(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with filling_cache():
        deadline = time.monotonic() + 120
        while not any(tmp_path.rglob("*_place_texels*.nbc")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
    filled = {*tmp_path.rglob("*.nbc")}
    subprocess.run([sys.executable, "-c", _FIT], check=True)
    assert {*tmp_path.rglob("*.nbc")} == filled

    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("the cache is full"))
    with filling_cache():
        pass
