"""The photos in the order in which the user works through them."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from symgui.gui.session.store import Store
from symgui.project.document import Entry
from symgui.project.remarks import filter_for, mentions
from symgui.project.second_set import disagreements
from symgui.project.triage import trust


class Queue(QObject):
    """Filtered and sorted when asked, not at each edit, so that photos do not jump about under the user."""

    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.paths: list[Path] = []
        self.text = ""
        """Only photos with this in their name, a label, a note or a checker's name are listed."""
        self.status = "all"
        """As `filter_for` takes it."""
        self.order = "opened"
        """Or "name", "trust", "similarity" or "apart"."""
        self.similarities: Mapping[Path, float] = {}
        self._rows: dict[Path, int] = {}
        store.changed.connect(lambda change: self.arrange() if change.listing else None)
        store.replacing.connect(lambda: self.arrange(text="", status="all", order="opened"))

    def row_of(self, path: Path | None) -> int | None:
        return self._rows.get(path) if path else None

    def arrange(
        self, *, text: str | None = None, status: str | None = None, order: str | None = None
    ) -> None:
        self.text = self.text if text is None else text
        self.status, self.order = status or self.status, order or self.order
        wanted, part = filter_for(self.status), self.text.strip().casefold()
        photos = self._store.document.photos
        paths = list(photos)
        if part or self.status != "all":
            paths = [path for path, entry in photos.items() if mentions(path, entry, part) and wanted(entry)]
        keys: dict[str, Callable[[Path, Entry], float | str]] = {
            "name": lambda path, _: path.name.casefold(),
            "trust": lambda _, entry: trust(entry),
            "similarity": lambda path, _: -self.similarities.get(path, -2),
        }
        if self.order == "apart" and not self._store.document.blind:
            gaps = disagreements({path: photos[path] for path in paths})
            keys["apart"] = lambda path, _: -gaps.get(path, -1)
        if key := keys.get(self.order):
            paths.sort(key=lambda path: key(path, photos[path]))
        self.paths, self._rows = paths, dict(zip(paths, range(len(paths)), strict=True))
        self.changed.emit()
