"""A joint fit of the document's faces, with its photos: what the shared texture and the doubts come from."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from symgui.analysis.head import FittedView, Head
from symgui.errors import InputError
from symgui.fitting.result import FitResult
from symgui.io.stamp import stamp_of
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.presentation.face import shown_name
from symgui.project.document import Document, FaceRef
from symgui.project.people import fitted_with


def head_of(
    model: MorphableModel,
    document: Document,
    results: Mapping[FaceRef, FitResult],
    photo_at: Callable[[Path], Photo | None],
) -> Head:
    """Without the views whose photo is not to be had."""
    fits = [
        FittedView(photo, result, shown_name(ref.photo), document.photos[ref.photo].stamp)
        for ref, result in results.items()
        if (photo := photo_at(ref.photo)) and result.suits(model, photo)
    ]
    return Head(model, fits)


def read_head(
    model: MorphableModel, document: Document, read: Callable[[Path], Photo], ref: FaceRef, result: FitResult
) -> Head:
    """The head behind one face's result, from those of its photos that are still as they were."""

    def photo_at(path: Path) -> Photo | None:
        with suppress(InputError):
            if path == ref.photo or stamp_of(path) == document.photos[path].stamp:
                return read(path)
        return None

    return head_of(model, document, fitted_with(document, ref, result), photo_at)
