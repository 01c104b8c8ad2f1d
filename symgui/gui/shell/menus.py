"""The menu bar, which fills itself from the session's actions as panels add theirs."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from symgui.gui.actions import MENUS, Actions, MenuEntry

_MNEMONICS = {"Fit": "F&it", "Present": "P&resent"}
_LAST_GROUP = "last"


class Menus:
    """Groups come in the order in which they first appear, but the one called "last" stays last."""

    def __init__(self, window: QMainWindow, actions: Actions) -> None:
        self._window = window
        self._menus: dict[str, QMenu] = {}
        self._groups: dict[str, dict[str, list[QAction]]] = {}
        for name in MENUS:
            menu = self._menus[name] = QMenu(_MNEMONICS.get(name, f"&{name}"), window)
            menu.setToolTipsVisible(True)
            window.menuBar().addMenu(menu)
        for entry in actions.entries:
            self._add(entry)
        actions.added.connect(self._add)

    def menu(self, path: str, group: str | None = None) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            menu = self._menus[path] = QMenu(title, self._window)
            menu.setToolTipsVisible(True)
            self._place(menu.menuAction(), parent, title if group is None else group)
        return self._menus[path]

    def _add(self, entry: MenuEntry) -> None:
        self._place(entry.action, entry.menu, entry.group)
        if not entry.scoped:
            self._window.addAction(entry.action)  # So that its key works while the menu bar is hidden.

    def _place(self, action: QAction, path: str, group: str) -> None:
        menu, groups = self.menu(path), self._groups.setdefault(path, {})
        is_new = group not in groups
        groups.setdefault(group, [menu.addSeparator()] if is_new else [])
        order = sorted(groups, key=lambda name: name == _LAST_GROUP)
        following = [groups[name][0] for name in order[order.index(group) + 1 :]]
        for item in (*groups[group], action) if is_new else (action,):
            menu.insertAction(following[0], item) if following else menu.addAction(item)
        groups[group].append(action)
