"""What symgui needs from a Linux system besides Python, and how to get it on Debian or Ubuntu."""

from __future__ import annotations

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys

QT_LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}
"""Those that Qt's wheels load but do not hold, each with its Debian package."""
VIRTUAL_SCREEN = {"Xvfb": "xvfb", "xauth": "xauth"}
_PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"
APP_BUILDING = {"objdump": "binutils"}
if sys.base_prefix == "/usr":  # Any other Python brings its own library.
    APP_BUILDING[f"lib{_PYTHON}.so.1.0"] = f"lib{_PYTHON}"


def _is_present(name: str) -> bool:
    if ".so." not in name:
        return shutil.which(name) is not None
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def _as_root(line: str) -> bool:
    """Whether the shell `line` could be run as root, and succeeded."""
    command = ["env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", line]
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            return False
        command = ["sudo", *([] if sys.stdin.isatty() else ["--non-interactive"]), *command]
    return subprocess.call(command) == 0


def ensure(*needs: dict[str, str]) -> None:
    """Install the missing libraries and programs, given with their packages, or exit saying how to."""
    if sys.platform != "linux":
        return
    missing = {} if importlib.util.find_spec("ensurepip") else {"ensurepip": f"{_PYTHON}-venv"}
    missing.update(
        {name: package for need in needs for name, package in need.items() if not _is_present(name)}
    )
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Install these with your system's package manager, then try again: {', '.join(missing)}")
    packages = " ".join(missing.values())
    print(f"Installing system packages: {packages}", flush=True)
    # One unreachable source fails the update, though the others may hold all that is needed.
    line = f"apt-get update -qq; apt-get install -y --no-install-recommends {packages}"
    if not _as_root(line):
        sys.exit(f"Run this line as an administrator, then try again:\nsudo sh -c '{line}'")
