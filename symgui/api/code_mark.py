"""A hash of all that a fit's numbers depend on, apart from its inputs."""

import hashlib
import sys
import time
from pathlib import Path

import cv2
import numba
import numpy as np
import PIL
import scipy

import symgui
from symgui.io.stamp import stamp_of
from symgui.resources import resource_path

_LOADED = time.time()


def code_mark() -> str:
    """The source, the shipped files, and the versions of the libraries that compute."""
    files = sorted(Path(symgui.__file__).parent.rglob("[!.]*.py"))
    files += sorted(path for path in resource_path().rglob("[!.]*") if path.is_file())
    # The packaged app keeps most of its code inside the program's own file.
    files += [Path(sys.executable)] if getattr(sys, "frozen", False) else []
    versions = [library.__version__ for library in (cv2, numba, np, PIL, scipy)]
    # A file that was edited since this process loaded it is not what runs, so no other process may match.
    edited = any(_LOADED < file.stat().st_mtime <= time.time() for file in files)
    return hashlib.sha256(f"{[*map(stamp_of, files)]} {versions} {edited and _LOADED}".encode()).hexdigest()
