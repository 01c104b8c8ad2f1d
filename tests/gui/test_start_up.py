"""The window opens before the numerical libraries load, and few modules know about that."""

import ast
import subprocess
import sys
from pathlib import Path

import symgui.gui

LAZY = {"session/lazy.py", "theme.py", "view3d/renderer.py"}
"""The numerical code; the icon font, which needs a running application; and OpenGL, which may be missing."""


def test_the_first_screen_needs_no_numerical_library():
    check = "import sys, symgui.gui.app; print(*sorted({'scipy', 'numba', 'cv2'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True, timeout=60).split() == []


def test_only_the_lazy_entry_points_import_inside_a_function():
    root = Path(symgui.gui.__file__).parent
    found = {
        path.relative_to(root).as_posix()
        for path in root.rglob("*.py")
        for function in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(function, ast.FunctionDef)
        and any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(function))
    }
    assert found == LAZY
