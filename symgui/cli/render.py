"""`symgui render`."""

from pathlib import Path
from typing import Annotated

import typer

from symgui.cli.options import ReplaceOption
from symgui.errors import InputError


def render(
    fit: Annotated[Path, typer.Argument(metavar="FIT.json", show_default=False)],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The PNG to write.")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME|PATH", help="Where the fit's model is now, if it has moved.")
    ] = None,
    replace: ReplaceOption = False,
) -> None:
    """Redraw a fit's reconstruction from its parameters, without the photo."""
    from symgui.io.export.picture_file import png_bytes
    from symgui.io.output import Output
    from symgui.io.stamp import stamp_of
    from symgui.render import picture
    from symgui.results.earlier_fit import read_fit
    from symgui.results.fit_file import read_photo_stamp
    from symgui.runtime.one_core import one_core

    if out.suffix.lower() != ".png":
        raise InputError(f"{out}: a reconstruction is a PNG with transparency, so its name must end in .png")
    found, parameters = read_fit(fit, model)
    stamp = read_photo_stamp(fit)
    if out.is_file() and stamp_of(out) == stamp:
        raise InputError(f"{out}: is the photo itself, which is never changed; choose another name")
    with one_core():
        drawn = png_bytes(picture.render(found, parameters))
    Output((out,), stamp or "", [fit], replace, named=out).write({out: drawn})
