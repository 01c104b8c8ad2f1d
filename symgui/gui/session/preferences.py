"""What the app remembers between starts."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings


class Preferences:
    """These last as long as the object."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}

    def recall(self, key: str, default: Any) -> Any:
        """The value has `default`'s type."""
        return self._values.get(key, default)

    def remember(self, key: str, value: Any) -> None:
        self._values[key] = value

    def flush(self) -> None:
        """Write now, and take in what other windows have written."""


class StoredPreferences(Preferences):
    def __init__(self, home: Path) -> None:
        self._settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)

    def recall(self, key: str, default: Any) -> Any:
        return self._settings.value(key, default, type=type(default))

    def remember(self, key: str, value: Any) -> None:
        self._settings.setValue(key, value)

    def flush(self) -> None:
        self._settings.sync()
