import numpy as np
from PIL import Image
from PySide6.QtWidgets import QInputDialog

from symgui.gui.dialogs.view_files import visible_views
from tests.gui.panels import pixels_of


def test_any_view_on_show_is_saved_as_it_looks(opened, window, settle, tmp_path, monkeypatch):
    opened.view.workspace = "Fit"
    settle(opened)
    views = visible_views(window)
    assert {"Input", "Difference", "Cost curves", "3D Viewer panel", "Whole window"} <= set(views)
    assert "Runs panel" not in views
    monkeypatch.setattr(QInputDialog, "getItem", lambda *_, **__: ("Input", True))
    monkeypatch.setattr("symgui.gui.dialogs.view_files.ask_save_path", lambda *_: tmp_path / "view.png")
    shown = pixels_of(views["Input"])
    opened.actions.named("Picture of a View (PNG)").trigger()
    settle(opened)
    saved = np.array(Image.open(tmp_path / "view.png").convert("RGB"))
    assert saved.std() > 20
    assert np.array_equal(saved, shown)
