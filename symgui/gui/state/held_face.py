"""Finding a face again after slow work. Removing a face, or undoing that, renumbers the photo's others."""

from dataclasses import dataclass
from pathlib import Path

from symgui.photo.anchors import Anchors
from symgui.project.document import Document


@dataclass(frozen=True)
class HeldFace:
    path: Path
    index: int
    marked: tuple[Anchors, ...]
    """The anchors of each of the photo's faces when the work began."""

    @classmethod
    def of(cls, document: Document, path: Path, index: int) -> "HeldFace":
        return cls(path, index, _marked(document, path))

    def index_in(self, document: Document) -> int | None:
        """None if the face has gone, or cannot be told from the others."""
        now, own = _marked(document, self.path), self.marked[self.index]
        if own and own in now:
            return self.index if now[self.index : self.index + 1] == (own,) else now.index(own)
        # Faces that are found for a blank photo, or added to it, come after those that it has.
        in_place = len(now) == len(self.marked) or (not own and len(now) > len(self.marked))
        if not in_place or (now[self.index] and now[self.index] in self.marked):
            return None
        return self.index


def _marked(document: Document, path: Path) -> tuple[Anchors, ...]:
    entry = document.photos.get(path)
    return tuple(face.anchors for face in entry.faces) if entry else ()
