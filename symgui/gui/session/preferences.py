"""What the app remembers between starts, and the folder where it keeps its own files."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings


class Preferences:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.frozen = False
        """Nothing is written while this is set."""
        self._settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)

    def recall(self, key: str, default: Any) -> Any:
        """The value has `default`'s type."""
        return self._settings.value(key, default, type=type(default))

    def remember(self, key: str, value: Any) -> None:
        if not self.frozen:
            self._settings.setValue(key, value)

    def flush(self) -> None:
        self._settings.sync()
