"""The user's own folders. The environment variable `SYMGUI_HOME` moves both."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """For what would be missed if it were deleted."""
    return Path(os.environ.get("SYMGUI_HOME") or platformdirs.user_data_path("symgui", appauthor=False))


def cache_folder() -> Path:
    """For what can be worked out again."""
    home = os.environ.get("SYMGUI_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("symgui", appauthor=False)
