"""Learns where a lab puts each point from a folder of its photos and landmark files."""

from pathlib import Path

from symgui.annotation.learning.convention import Convention, learn_convention
from symgui.annotation.learning.proposal import example_of, look_under
from symgui.errors import InputError
from symgui.io.photo.file import read_photo
from symgui.landmarks.scheme import Scheme
from symgui.linking.scheme_source import convention_of
from symgui.model.morphable import MorphableModel
from symgui.project.teaching import MOST_EXAMPLES


def learn_from_folder(
    folder: Path, model: MorphableModel, scheme: Scheme | None
) -> tuple[Scheme, Convention, list[InputError]]:
    """With the folder's own scheme if none is given, and the faults of the photos that were passed over."""
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder; name one that holds photos and their landmark files")
    scheme, sheets, errors = convention_of(folder, model, scheme=scheme)
    examples, stride = [], max(len(sheets) // MOST_EXAMPLES, 1)
    # A large folder is sampled throughout, since its first names may be one kind of face.
    for sheet in (sheet for start in range(stride) for sheet in sheets[start::stride]):
        assert sheet.photo is not None
        try:
            photo = read_photo(sheet.photo)
        except InputError as error:
            errors.append(error)
            continue
        for face in sheet.faces:
            if face.keys().isdisjoint(scheme.names):
                errors.append(InputError(f"{sheet.photo}: has no point of the scheme {scheme.title}"))
            elif look := look_under(photo, face):
                examples.append(example_of(look, face))
            else:
                errors.append(InputError(f"{sheet.photo}: no face was found under its points"))
        if len(examples) >= MOST_EXAMPLES:
            break
    if (convention := learn_convention(examples[:MOST_EXAMPLES])) is None:
        raise errors[0] if errors else InputError(f"{folder}: holds no point to learn from")
    return scheme, convention, errors
