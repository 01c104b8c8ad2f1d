"""`symgui [PATHS]` and `symgui demo`: the only commands that load Qt."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from symgui.cli.options import ReplaceOption, TermsOption, use_terms
from symgui.errors import InputError


def open_window(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PHOTO|VIDEO|FOLDER|PROJECT]...")] = None,
    terms: TermsOption = None,
) -> None:
    """Open the window. The word "open" may be left out."""
    from symgui.gui.display_check import has_display

    for path in paths or []:
        if not path.exists():
            raise InputError(f"{path}: there is no such file, folder or command (see: symgui --help)")
    if not has_display():
        raise InputError("there is no display for the window. To fit without one: symgui fit PHOTO --out DIR")
    use_terms(terms)
    from symgui.gui.app import run_window

    raise typer.Exit(run_window(lambda window: window.files.open(paths) if paths else None))


def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the fit and a picture of the window, and exit.")
    ] = None,
    replace: ReplaceOption = False,
) -> None:
    """Open the window and fit the sample photo. With no display, write the fit and a comparison picture."""
    from symgui.gui.display_check import has_display

    if not has_display():
        _demo_without_window(out or Path(tempfile.mkdtemp(prefix="symgui-demo-")), replace)
        return
    from symgui.gui.app import run_window
    from symgui.gui.shell.demo import Demo

    files = None
    if out:
        from symgui.results.demo_files import DemoFiles

        files = DemoFiles(out / "window.png", replace)
    started: list[Demo] = []
    status = run_window(lambda window: started.append(Demo(window, files)))
    if out and not status and not started[0].written:
        raise InputError(started[0].problem or "the window was closed before the fit was written")
    raise typer.Exit(status)


def _demo_without_window(out: Path, replace: bool) -> None:
    import numpy as np

    from symgui.api.fitter import fit_photo
    from symgui.io.export.picture_file import png_bytes
    from symgui.io.samples import sample_portrait
    from symgui.results.demo_files import DemoFiles

    files = DemoFiles(out / "comparison.png", replace)
    print("There is no display, so the sample photo is fitted without the window.", flush=True)
    face = fit_photo(sample_portrait())
    photo, drawn = face.photo.pixels, face.assessment.reconstruction
    inside = drawn[..., 3:] == 255
    difference = np.abs(photo.astype(int) - drawn[..., :3]) * inside
    strip = np.hstack([photo, np.where(inside, drawn[..., :3], photo), difference]).astype(np.uint8)
    folder = files.write(face, png_bytes(np.pad(strip, ((0, 0), (0, 0), (0, 1)), constant_values=255)))
    print(f"The fit is in {folder} (L1 {face.assessment.l1:.1f}).")
    print(f"Input, reconstruction and difference: {files.picture}")
