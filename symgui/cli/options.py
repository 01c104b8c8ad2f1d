"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

import symgui

ModelOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|PATH", help="built-in, which is the default; built-in-shaded; or another model."
    ),
]

JobsOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Photos fitted at once. By default one for each core."),
]

ReplaceOption = Annotated[
    bool,
    typer.Option("--replace", help="Replace files that may be your own work. An input is never replaced."),
]
TogetherOption = Annotated[
    bool, typer.Option("--together", help="The photos show one person: fit one head to them all.")
]
PhotosArgument = Annotated[list[Path], typer.Argument(metavar="PHOTO|VIDEO|FOLDER...", show_default=False)]
LandmarksOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Anchors. By default a file beside the photo, or the detector's."),
]
SchemeOption = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="The scheme of points that their file does not name."),
]
RecipeOption = Annotated[
    str | None, typer.Option(metavar="NAME|FILE", help="default, paper, paper-no-symmetry, or a recipe file.")
]
TermsOption = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE.py", help="Run this Python file, which registers terms of your own. Repeatable."
    ),
]


def use_terms(files: list[Path] | None) -> None:
    for file in files or ():
        symgui.load_terms(file)
