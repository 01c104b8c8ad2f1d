"""The window's look, which follows the system's light or dark theme unless the user picks one."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from symgui.gui import theme
from symgui.gui.session.preferences import Preferences

THEMES = ("System", "Light", "Dark")
_Role = QPalette.ColorRole
_ROLES = {
    "window": (_Role.Window, _Role.AlternateBase),
    "base": (_Role.Base,),
    "raised": (_Role.Button, _Role.ToolTipBase, _Role.Light, _Role.Midlight),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.BrightText),
    "muted": (_Role.PlaceholderText,),
    "line": (_Role.Mid, _Role.Dark, _Role.Shadow),
    "accent": (_Role.Highlight, _Role.Link, _Role.LinkVisited, _Role.Accent),
    "on_accent": (_Role.HighlightedText,),
}
_SHEET = """
QMainWindow::separator { background: @line; width: 1px; height: 1px; border: 1px solid @window; }
QMainWindow::separator:hover { background: @accent; }
QDockWidget::title { background: @window; padding: 5px 8px; }
QTabBar { qproperty-drawBase: 0; }
QTabBar::tab { color: @muted; padding: 4px 9px; border: none; border-bottom: 2px solid transparent; }
QTabBar::tab:hover, QTabBar::tab:selected { color: @text; }
QTabBar::tab:selected { border-bottom-color: @accent; }
QTabBar::tab:selected:focus { background: @base; }
QMenuBar { background: @raised; }
QStatusBar { background: @raised; border-top: 1px solid @line; }
QStatusBar::item { border: none; }
#toolbar { background: @raised; border: 0; border-bottom: 1px solid @line; padding: 3px 8px; spacing: 4px; }
#toolbar QToolButton { padding: 5px 9px; border: 1px solid transparent; border-radius: 6px; }
#toolbar QToolButton:disabled { color: @disabled; }
#toolbar QToolButton:hover { background: @window; border-color: @line; }
#toolbar QToolButton:focus { border-color: @text; }
#toolbar QToolButton#primary:enabled { background: @accent; color: @on_accent; font-weight: 600; }
#switch { background: @window; border: 1px solid @line; border-radius: 8px; }
#toolbar #switch QToolButton { padding: 4px 12px; color: @muted; }
#toolbar #switch QToolButton:checked { background: @base; color: @text; border-color: @accent; }
#offer { background: @base; border: 0; border-bottom: 2px solid @accent; padding: 4px 10px; }
#message { background: @raised; border: 1px solid @error; border-left-width: 5px; border-radius: 6px; }
#drop { background: @base; border: 2px dashed @line; border-radius: 14px; }
#drop[ready="true"] { border-color: @accent; }
#card { background: @base; border: 1px solid @line; border-radius: 10px; padding: 7px; }
#card:hover, #card:focus { border-color: @accent; }
#recent { border: 1px solid transparent; border-radius: 6px; padding: 5px; text-align: left; color: @accent; }
#recent:hover, #recent:focus { background: @base; border-color: @line; }
#muted { color: @muted; }
"""
# Fusion draws these outlines darker than the window, where they cannot be seen.
_DARK_SHEET = """
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {
    width: 12px; height: 12px; border: 1px solid @disabled; border-radius: 2px; background: @base;
}
QLineEdit { border: 1px solid @line; border-radius: 2px; padding: 1px; background: @base; }
QLineEdit:focus { border-color: @accent; }
QAbstractSpinBox QLineEdit, QComboBox QLineEdit { border: 0; padding: 0; }
QMenu::separator { height: 1px; background: @line; margin: 3px 6px; }
"""


class Style(QObject):
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self.choice: str = preferences.recall("theme", "System")
        if QApplication.style().name() != "fusion":
            QApplication.setStyle("Fusion")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._preferences.remember("theme", choice)
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"Light": False, "Dark": True}.get(self.choice, system_is_dark)
        theme.set_dark(dark)
        palette, sheet = QPalette(), _SHEET + _DARK_SHEET * dark
        for name, roles in _ROLES.items():
            for role in roles:
                palette.setColor(role, theme.colour(name))
        for role in _ROLES["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, theme.colour("disabled"))
        for name in (*_ROLES, "error", "disabled"):
            sheet = sheet.replace(f"@{name}", theme.colour(name).name())
        # Under a style sheet, widgets keep the palette that they had when it was set.
        self._window.setStyleSheet("")
        QApplication.setPalette(palette)
        self._window.setStyleSheet(sheet)


def app_icon() -> QIcon:
    """On a tile of its own, because task bars and file managers do not follow the app's theme."""
    tile = QPixmap(512, 512)
    tile.fill(Qt.GlobalColor.transparent)
    with QPainter(tile) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent"))
        painter.drawRoundedRect(16, 16, 480, 480, 104, 104)
        theme.icon("face-recognition", "on_accent").paint(painter, 72, 72, 368, 368)
    return QIcon(tile)
