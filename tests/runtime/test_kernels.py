import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numba
import pytest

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
