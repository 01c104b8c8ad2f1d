"""The options that several commands share."""

from typing import Annotated

import typer

ModelOption = Annotated[str | None, typer.Option(metavar="NAME|PATH", help="By default the built-in model.")]

JobsOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Photos fitted at once. By default one for each core."),
]

ReplaceOption = Annotated[
    bool,
    typer.Option("--replace", help="Replace files that may be your own work. An input is never replaced."),
]
