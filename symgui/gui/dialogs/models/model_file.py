"""Choosing a model's file."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from symgui.io.models.formats import SUFFIXES
from symgui.io.models.ict import NEUTRAL


def ask_for_model(parent: QWidget, title: str) -> Path | None:
    """An ICT-FaceKit folder is chosen by its neutral mesh."""
    kinds = " ".join([*(f"*{suffix}" for suffix in SUFFIXES), NEUTRAL])
    chosen, _ = QFileDialog.getOpenFileName(parent, title, "", f"Face models ({kinds});;All files (*)")
    return Path(chosen) if chosen else None
