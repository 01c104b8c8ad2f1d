"""`symgui render`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from symgui.cli.options import ReplaceOption
from symgui.cli.progress import progress_bar
from symgui.errors import InputError
from symgui.truth.rendered_set import Range, RenderedSet


def _angles(what: str) -> Any:
    return typer.Option(metavar="LOW HIGH", help=f"Test photos: the range of {what}, in degrees.")


_USUAL = RenderedSet()


def render(
    out: Annotated[
        Path, typer.Option(metavar="FILE|DIR", help="The PNG to write, or the test photos' folder.")
    ],
    fit: Annotated[Path | None, typer.Argument(metavar="[FIT.json]", show_default=False)] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME|PATH", help="The test photos' model, or the fit's if it has moved."),
    ] = None,
    people: Annotated[
        int | None, typer.Option(metavar="N", help="Render test photos of N random faces.")
    ] = None,
    photos_each: Annotated[
        int, typer.Option(metavar="N", help="Test photos of each face.")
    ] = _USUAL.photos_each,
    yaw: Annotated[Range, _angles("the head's yaw")] = _USUAL.yaw,
    pitch: Annotated[Range, _angles("the head's pitch")] = _USUAL.pitch,
    roll: Annotated[Range, _angles("the head's roll")] = _USUAL.roll,
    azimuth: Annotated[Range, _angles("the light's azimuth")] = _USUAL.azimuth,
    elevation: Annotated[Range, _angles("the light's elevation")] = _USUAL.elevation,
    spread: Annotated[float, typer.Option(help="Of the faces, in standard deviations.")] = _USUAL.spread,
    seed: Annotated[int, typer.Option(help="The same seed gives the same test photos.")] = _USUAL.seed,
    replace: ReplaceOption = False,
) -> None:
    """Redraw a fit's reconstruction without the photo; or, with --people, render photos with known truth."""
    if (fit is None) == (people is None):
        raise InputError("render: give either a FIT.json to redraw, or --people N for test photos")
    if fit is not None:
        _redraw(fit, out, model, replace)
    elif people is not None:
        from symgui.truth.rendering import render_test_photos

        wanted = RenderedSet(people, photos_each, yaw, pitch, roll, azimuth, elevation, spread, seed)
        with progress_bar() as report:
            photos = render_test_photos(out, wanted, model, replace=replace, on_progress=report)
        print(f"{out} has {len(photos)} photos, and their truth in truth.csv.")


def _redraw(fit: Path, out: Path, model: str | None, replace: bool) -> None:
    from symgui.io.export.picture_file import picture_bytes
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
        drawn = picture_bytes(picture.render(found, parameters), ".png")
    Output((out,), stamp or "", [fit], replace, named=out).write({out: drawn})
