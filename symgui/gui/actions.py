"""The one way to make an action, so that each has a menu entry, a tooltip and a line in Help > Shortcuts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QToolButton, QWidget

from symgui.gui import theme

MENUS = ("File", "Edit", "Photos", "Anchors", "Symmetry", "Fit", "View", "Present", "Help")


@dataclass(frozen=True)
class MenuEntry:
    action: QAction
    menu: str
    group: str
    scoped: bool


class Actions(QObject):
    added = Signal(object)

    def __init__(self, report: Callable[[Exception], None], parent: QObject) -> None:
        super().__init__(parent)
        self._report = report
        self.entries: list[MenuEntry] = []

    def add(
        self,
        menu: str,
        text: str,
        tip: str,
        slot: Callable[..., object],
        *,
        key: str | QKeySequence.StandardKey | Sequence[str] = (),
        icon: str = "",
        checked: bool | None = None,
        group: str = "",
        scope: QWidget | None = None,
        local: bool = False,
    ) -> QAction:
        """`menu` is one of `MENUS`, or a submenu such as "File/Export". Lines set each `group` apart.

        With `checked` the action is a switch, and `slot` gets its state; otherwise `slot` gets nothing.
        With a `scope`, the key works only while the focus is in that widget. A `local` key works only in the
        widgets that it is later added to. An `InputError` that `slot` raises is shown to the user.
        """
        action = QAction(text, scope or self)
        if isinstance(key, QKeySequence.StandardKey):
            action.setShortcuts(key)
        else:
            action.setShortcuts(
                [QKeySequence(keys) for keys in ([key] if isinstance(key, str) else key) if keys]
            )
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({keys})" if keys else tip)
        action.setWhatsThis(tip)
        if icon:
            action.setIcon(theme.icon(icon))
        if checked is not None:
            action.setCheckable(True)
            action.setChecked(checked)
        if scope or local:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        if scope:
            scope.addAction(action)

        def act() -> None:
            try:
                slot(action.isChecked()) if checked is not None else slot()
            except Exception as error:
                self._report(error)

        action.triggered.connect(act)
        self.entries.append(MenuEntry(action, menu, group, scope is not None or local))
        self.added.emit(self.entries[-1])
        return action

    def named(self, text: str) -> QAction:
        """The action whose menu entry reads `text`, without its mnemonic and its dots."""
        return next(entry.action for entry in self.entries if plain_text(entry.action) == text)


def plain_text(action: QAction) -> str:
    return action.text().replace("&", "").rstrip(".…")


def action_button(action: QAction, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAutoRaise(True)
    button.setAccessibleName(plain_text(action))
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button
