"""`symgui render`."""

from pathlib import Path
from typing import Annotated

import typer

from symgui.errors import InputError


def render(
    fit: Annotated[Path, typer.Argument(metavar="FIT.json", show_default=False)],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The PNG to write.")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME|PATH", help="Where the fit's model is now, if it has moved.")
    ] = None,
) -> None:
    """Redraw a fit's reconstruction from its parameters, without the photo."""
    from symgui.fitting.one_core import one_core
    from symgui.io.atomic import write_atomically
    from symgui.io.export.picture_file import png_bytes
    from symgui.io.fit_file import PhotoStamp, read_fit, read_photo_stamp
    from symgui.io.text_file import blaming
    from symgui.render import picture

    if out.suffix.lower() != ".png":
        raise InputError(f"{out}: a reconstruction is a PNG with transparency, so its name must end in .png")
    found, parameters = read_fit(fit, model)
    with blaming(out):
        if out.is_file() and (photo := read_photo_stamp(fit)) and PhotoStamp.of(out).content == photo.content:
            raise InputError(f"{out}: is the photo itself, which is never changed; choose another name")
    with one_core():
        write_atomically(out, png_bytes(picture.render(found, parameters)))
