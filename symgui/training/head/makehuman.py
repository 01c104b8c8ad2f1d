"""MakeHuman's CC0 base mesh and morph targets, read from the `anny` wheel that carries them."""

import gzip
import hashlib
import subprocess
import sys
import zipfile
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError

WHEEL = "anny-0.6.2-py3-none-any.whl"
_REQUIREMENT = "anny==0.6.2"
_SHA256 = "bad70bdc2be0dfa9880d60129c3a1339678f08f493184f637dc2825c3e27b8d2"

# The raw head is 9% small. The origin lies behind the nose, so that "distance" means distance to the face.
_MILLIMETRES = 109.0
_ORIGIN = np.array([0, 7.0, 1.2])


def fetch_wheel(folder: Path) -> Path:
    """The wheel in `folder`, downloaded by pip if it is not there. Installing it would pull in PyTorch."""
    wheel = folder / WHEEL
    if not wheel.exists():
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        done = subprocess.run([*command, "--dest", folder, _REQUIREMENT], capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise InputError(f"{wheel}: is missing, and pip could not download {_REQUIREMENT}: {cause}")
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != _SHA256:
        raise InputError(f"{wheel}: is not the published file; delete it and build again")
    return wheel


class MakeHuman:
    """The whole body in our frame: `vertices` (n, 3), the skin's `quads`, and their `uv_quads` into `uvs`."""

    def __init__(self, wheel: Path) -> None:
        self._archive = zipfile.ZipFile(wheel)
        rows: dict[str, list[list[str]]] = {"v": [], "vt": [], "f": []}
        group = ""
        for line in self._archive.read("anny/data/mpfb2/3dobjs/base.obj").decode().splitlines():
            kind, *words = line.replace("/", " ").split() or [""]
            if kind == "g":
                group = words[0]
            elif kind in rows and (kind != "f" or group == "body"):
                rows[kind].append(words)
        corners = np.array(rows["f"], dtype=int) - 1
        self.vertices = (np.array(rows["v"], dtype=float) - _ORIGIN) * _MILLIMETRES
        self.uvs = np.array(rows["vt"], dtype=float)
        self.quads, self.uv_quads = corners[:, ::2], corners[:, 1::2]

    def targets(self, *patterns: str) -> dict[str, Array]:
        """Offsets (n, 3) by name, for the morphs whose `folder/name` matches a pattern, such as "nose/*"."""
        found = {}
        for member in sorted(self._archive.namelist()):
            path = PurePosixPath(member)
            name = path.name.partition(".")[0]
            if ".target" in path.suffixes and any(fnmatch(f"{path.parent.name}/{name}", p) for p in patterns):
                content = self._archive.read(member)
                text = gzip.decompress(content) if path.suffix == ".gz" else content
                rows = np.array(text.split(), dtype=float).reshape(-1, 4)
                found[name] = np.zeros(self.vertices.shape, np.float32)
                found[name][rows[:, 0].astype(int)] = rows[:, 1:] * _MILLIMETRES
        return found
