"""Where the benchmarks keep what is slow to make. Any change to what it is made from gives it a new name."""

import hashlib
from importlib.metadata import distributions
from pathlib import Path

from symgui.io.folders import cache_folder
from symgui.model_store.importing import content_hash

ROOT = Path(__file__).parents[2]
_MADE_BY = ("symgui/**/*.py", "tests/benchmarks/*.py", "resources/**/*.*")


def kept_file(suffix, data, *settings):
    """Named by the code, the shipped files, the libraries, the files in the folder `data`, and `settings`."""
    files = [path for pattern in _MADE_BY for path in sorted(ROOT.glob(pattern))] + sorted(data.glob("*.*"))
    libraries = sorted(f"{library.name} {library.version}" for library in distributions())
    key = hashlib.sha256(repr((content_hash(files), libraries, settings)).encode()).hexdigest()
    return cache_folder() / "benchmarks" / f"{key[:24]}{suffix}"
