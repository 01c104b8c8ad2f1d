"""What the kiosk's owner has decided."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

FOLDER_PREFERENCE = "kiosk_folder"


class KioskRules(NamedTuple):
    residents: Sequence[Path]
    """The owner's photos. All others are visitors'."""
    folder: Path | None = None
    """Where visitors may save their heads. With None, nothing is written."""
