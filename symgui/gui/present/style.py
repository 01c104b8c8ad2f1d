"""Present's look: type that grows with the screen, round buttons, and the theme's colours."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QSlider, QWidget

from symgui.gui import theme
from symgui.gui.present.jumping_slider import JumpingSlider
from symgui.gui.widgets.controls import described, push_button


def type_size(widget: QWidget) -> int:
    """The height of body text in logical pixels: about 15 on a small laptop, 22 on a full HD screen."""
    return max(12, min(widget.height() // 44, widget.width() // 86))


def style_sheet(size: int) -> str:
    text, muted, accent, on_accent, raised, line, disabled = (
        theme.colour(name).name()
        for name in ("text", "muted", "accent", "on_accent", "raised", "line", "disabled")
    )
    edge = theme.colour("line").lighter(135 if theme.is_dark() else 100).name()
    knob = 2 * round(0.6 * size)
    return f"""
        QLabel, QPushButton, QComboBox, QMenu {{ font-size: {size}px; }}
        QLabel {{ color: {text}; background: transparent; }}
        QLabel[role="headline"] {{ font-size: {round(1.75 * size)}px; font-weight: 600; }}
        QLabel[role="order"] {{ font-size: {round(3 * size)}px; font-weight: 600; }}
        QLabel[role="caption"] {{ font-size: {round(1.2 * size)}px; color: {muted}; }}
        QLabel[role="title"] {{ font-size: {round(1.2 * size)}px; font-weight: 600; }}
        QLabel[role="aside"] {{ font-size: {round(0.88 * size)}px; color: {muted}; }}
        QPushButton {{
            color: {text}; background: {raised}; border: 2px solid {raised}; border-radius: {size}px;
            min-height: {round(1.5 * size)}px; padding: {round(0.3 * size)}px {round(0.75 * size)}px;
            icon-size: {round(1.3 * size)}px;
        }}
        QPushButton[role="quiet"] {{ background: transparent; border-color: transparent; color: {muted}; }}
        QPushButton[role="icon"] {{
            background: transparent; border-color: transparent;
            padding: {round(0.3 * size)}px {round(0.4 * size)}px;
        }}
        QPushButton[role="card"] {{ text-align: left; padding: {round(0.55 * size)}px {size}px; }}
        QPushButton:hover {{ border-color: {line}; color: {text}; }}
        QPushButton:checked, QPushButton[role="main"] {{
            background: {accent}; border-color: {accent}; color: {on_accent};
        }}
        QPushButton:focus {{ border-color: {text}; }}
        QPushButton:disabled {{ color: {disabled}; }}
        QPushButton[role="main"]:disabled {{ background: {raised}; border-color: {raised}; }}
        QPushButton::menu-indicator {{ width: 0; }}
        QFrame[role="card"] {{ background: {raised}; border-radius: {size}px; }}
        QFrame[role="card"] QPushButton:!checked:!focus {{ border-color: {edge}; }}
        QFrame[role="card"] QPushButton:hover:!checked:!focus {{ border-color: {accent}; }}
        QMenu::item {{ padding: {size // 3}px {size}px; }}
        QMenu::item:selected {{ background: {accent}; color: {on_accent}; }}
        QSlider {{ min-height: {round(1.35 * knob)}px; background: transparent; }}
        QSlider::groove:horizontal {{ height: 6px; border-radius: 3px; background: {edge}; }}
        QSlider::sub-page:horizontal {{ border-radius: 3px; background: {edge}; }}
        QSlider::handle:horizontal {{
            width: {knob - 4}px; margin: -{knob // 2 - 3}px 0; border-radius: {knob // 2}px;
            background: {accent}; border: 2px solid {accent};
        }}
        QSlider::handle:horizontal:focus {{ border-color: {text}; }}
        QSlider::handle:horizontal:disabled {{ background: {disabled}; border-color: {disabled}; }}
    """


def label(text: str = "", role: str = "", centred: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
        made.setWordWrap(True)
    return made


def slider(name: str, ticks: int, moved: Callable[[int], None]) -> QSlider:
    made = JumpingSlider(Qt.Orientation.Horizontal)
    made.setMaximum(ticks)
    made.setSingleStep(ticks // 20)
    made.setPageStep(ticks // 5)
    described(made, name, name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.valueChanged.connect(moved)
    return made


def button(
    text: str,
    tip: str,
    slot: Callable[[], object] | None = None,
    icon: str = "",
    role: str = "",
    switch: bool = False,
) -> QPushButton:
    """A click does not take the focus, so that the arrow keys and Space keep their meaning."""
    made = push_button(f" {text}" if icon and text else text, tip, slot, switch)
    made.setProperty("role", role)
    made.setAccessibleName(text or tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if icon:
        made.setIcon(theme.icon(icon, "on_accent" if role == "main" else "text"))
    return made
