"""Set symgui up in this checkout, then run it. Needs only Python 3.11 or later.

    python3 packaging/start.py demo [ARGUMENTS]    fit the sample photo in the window
    python3 packaging/start.py test [ARGUMENTS]    run the tests; the arguments go to pytest
    python3 packaging/start.py lint                run ruff, mypy and the import rules
    python3 packaging/start.py app                 build the double-click app in dist/

The environment is `.venv`. It is made once, and brought up to date when `pyproject.toml` changes.
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from system_packages import APP_BUILDING, QT_LIBRARIES, VIRTUAL_SCREEN, ensure

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
OLDEST_PYTHON = (3, 11)


def install(*extras: str) -> None:
    """Make the environment and install this checkout in it with `extras`, unless that has been done."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "packaging" / "build_hook.py").read_bytes()
    # An editable install holds the checkout's path, so a moved checkout is installed again.
    state = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()
    record = ENVIRONMENT / "symgui-installed.txt"
    done = set(record.read_text().split()) if PYTHON.exists() and record.exists() else set()
    if done >= {state, *extras}:
        return
    print(f"Installing symgui in {ENVIRONMENT}. The first time takes a minute or two.", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    if subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        subprocess.run([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL, check=True)
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary"]
    pip += ["--no-compile"] * ("dev" in extras)  # The checks compile the few modules that they import.
    if subprocess.run([*pip, "--editable", project], cwd=ROOT).returncode:
        sys.exit(
            "symgui could not be installed: pip gives the cause above. Python 3.11 to 3.14 are known to work."
        )
    record.write_text(" ".join({state, *extras, *(done if state in done else ())}))


def demo(arguments: list[str]) -> int:
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    ensure(QT_LIBRARIES if has_display else {})
    install()
    return subprocess.call([SCRIPTS / "symgui", "demo", *arguments])


def test(arguments: list[str]) -> int:
    ensure(QT_LIBRARIES, VIRTUAL_SCREEN)
    install("dev")
    # The workers fill the cores, so each keeps its linear algebra to one thread.
    variables = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # Each of many processes would compile everything again.
    if sys.platform == "linux":
        variables["QT_QPA_PLATFORM"] = "xcb"  # On Xvfb, even from a Wayland desktop.
    workers = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
    return subprocess.call([PYTHON, "-m", "pytest", *workers, *arguments], cwd=ROOT, env=variables)


def lint(arguments: list[str]) -> int:
    ensure()
    install("dev")
    checks = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])
    statuses = [subprocess.call([SCRIPTS / tool, *options], cwd=ROOT) for tool, *options in checks]
    return int(any(statuses))


def app(arguments: list[str]) -> int:
    ensure(QT_LIBRARIES, APP_BUILDING)
    install("app")
    recipe = ROOT / "packaging" / "app" / "symgui.spec"
    if status := subprocess.call([SCRIPTS / "pyinstaller", "--noconfirm", *arguments, recipe], cwd=ROOT):
        return status
    # PyInstaller cannot see every import, so only a whole fit shows that the app can do its work.
    program = ROOT / "dist" / "symgui" / ("symgui-cli.exe" if os.name == "nt" else "symgui")
    with TemporaryDirectory() as out:
        return subprocess.call([program, "fit", ROOT / "resources/fetched/portrait.png", "--out", out])


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"symgui needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    commands = {"demo": demo, "test": test, "lint": lint, "app": app}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    try:
        sys.exit(commands[sys.argv[1]](sys.argv[2:]))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
