"""Colours and icons, in light and dark. The data colours are Okabe and Ito's, which survive colour blindness.

A widget that paints asks for its colours in `paintEvent`. One that keeps them, as a plot does, asks again in
`changeEvent` on `QEvent.Type.PaletteChange`.
"""

from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from PySide6.QtGui import QColor, QIcon

_COLOURS = {  # name: (light, dark)
    "window": ("#f1f2f5", "#1f2126"),
    "base": ("#ffffff", "#17181c"),
    "raised": ("#fbfbfd", "#2c2f36"),
    "canvas": ("#dfe2e8", "#111215"),
    "line": ("#cdd1d9", "#3a3e47"),
    "text": ("#1c1f26", "#e6e8ec"),
    "muted": ("#5f6673", "#9aa1ad"),
    "disabled": ("#a3a8b2", "#626874"),
    "accent": ("#0072b2", "#56b4e9"),
    "on_accent": ("#ffffff", "#0b1a24"),
    "good": ("#00805d", "#2cc79b"),
    "warning": ("#9a6400", "#e69f00"),
    "error": ("#c04a00", "#ff8040"),
    # These lie over photos and faces, which do not change with the theme.
    "placed": ("#e69f00", "#e69f00"),
    "proposed": ("#56b4e9", "#56b4e9"),
    "selected": ("#f0e442", "#f0e442"),
    "left": ("#e69f00", "#e69f00"),
    "right": ("#56b4e9", "#56b4e9"),
}
_SERIES = (
    ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8f8600", "#7a7a7a"),
    ("#3d9be0", "#f0762b", "#2cc79b", "#dd8fba", "#e69f00", "#9bd5f5", "#f0e442", "#aaaaaa"),
)
RIM = QColor(0, 0, 0, 170)
"""Under marks and words, so that they show on any photo."""
_ICON_INKS: dict[str, QColor] = {}
_dark = False


def is_dark() -> bool:
    return _dark


def set_dark(dark: bool) -> None:
    """Icons hold on to their QColor objects, so changing those in place recolours them all."""
    global _dark
    _dark = dark
    for name, ink in _ICON_INKS.items():
        ink.setRgb(colour(name).rgb())


def colour(name: str, dark: bool | None = None) -> QColor:
    return QColor(_COLOURS[name][_dark if dark is None else dark])


def series_colour(index: int) -> QColor:
    """For curves: eight colours, then round again."""
    colours = _SERIES[_dark]
    return QColor(colours[index % len(colours)])


@cache
def icon(name: str, ink: str = "text") -> QIcon:
    """A Material Design icon, such as "play" or "folder-open-outline", that follows the theme."""
    inks = {key: _ICON_INKS.setdefault(key, colour(key)) for key in (ink, "disabled")}
    return _icon_font().icon(f"mdi6.{name}", color=inks[ink], color_disabled=inks["disabled"])


@cache
def _icon_font() -> Any:
    """Only the one that we use: QtAwesome's own instance loads a dozen, in 15 MB."""
    import qtawesome

    fonts = Path(qtawesome.__file__).parent / "fonts"
    files = (next(fonts.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", *files))


def as_tooltip(text: str) -> str:
    """Qt reads markup in tooltips. This shows the user's own text, such as a file's name, just as it is."""
    return f"<p style='white-space:pre-wrap'>{escape(text)}</p>"
