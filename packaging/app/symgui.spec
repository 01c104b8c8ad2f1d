"""PyInstaller's recipe for the double-click app. Run it with: python3 packaging/start.py app"""

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata
from PySide6.QtWidgets import QApplication

from symgui import __version__
from symgui.gui.shell.style import app_icon

here = Path(SPECPATH)
root = here.parents[1]
icon = str(Path(workpath, "symgui.png"))
application = QApplication(["symgui", "-platform", "offscreen"])
app_icon().pixmap(512).save(icon)

sources = {
    ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (root / "symgui").rglob("*.py")
}
found = Analysis(
    [str(here / "launcher.py")],
    pathex=[str(root)],
    # Panels and commands are imported by name, when they are first needed. isal imports from its C code.
    hiddenimports=[*sources, "isal.igzip_lib"],
    # The metadata holds the notice that About shows, and each library's licence.
    datas=[(str(root / "resources"), "symgui/shipped"), *copy_metadata("symgui", recursive=True)],
    # numba finds a kernel's cached machine code through its source file.
    module_collection_mode={name: "py" for name, path in sources.items() if b"@kernel" in path.read_bytes()},
    excludes=["tkinter", "pytest", "hypothesis", "mypy", "setuptools", "pip"],
)
found.datas = [entry for entry in found.datas if not entry[0].endswith("direct_url.json")]
# The user's graphics driver may need newer ones than the building machine has, and every Linux has its own.
found.binaries = [entry for entry in found.binaries if not entry[0].startswith(("libstdc++.", "libgcc_s."))]

archive = PYZ(found.pure)
# On Windows a program has either a console or none, so the command line is a second program there.
consoles = {"symgui": False, "symgui-cli": True} if sys.platform == "win32" else {"symgui": False}
programs = [
    EXE(archive, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, found.binaries, found.datas, name="symgui", upx=False)

for path in (root / "LICENSE", root / "NOTICE.md"):
    shutil.copy(path, folder.name)
if sys.platform == "linux":
    for path in (icon, here / "symgui.desktop", here / "add-to-menu.sh"):
        shutil.copy(path, folder.name)
elif sys.platform == "darwin":
    BUNDLE(
        folder,
        name="symgui.app",
        icon=icon,
        bundle_identifier="symgui",
        version=__version__,
        info_plist={
            "NSHighResolutionCapable": True,
            "NSCameraUsageDescription": "symgui turns a webcam photo into a 3D face.",
        },
    )
