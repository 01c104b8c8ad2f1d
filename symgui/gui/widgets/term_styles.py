"""Each term has one look, in every plot and list."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from symgui.gui import theme
from symgui.terms.catalogue import TERMS

_COLOURS = 8


def term_look(term: str) -> tuple[QColor, Qt.PenStyle]:
    """When the colours run out they come round again, dashed. A view goes by its number."""
    index = int(term.split()[1]) - 1 if term.startswith("View ") else [*TERMS, term].index(term)
    return theme.series_colour(index), Qt.PenStyle.SolidLine if index < _COLOURS else Qt.PenStyle.DashLine
