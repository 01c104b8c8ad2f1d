"""The `symgui` command. Each command imports its heavy libraries only when it runs, to keep `--help` quick."""

import sys

import typer

from symgui.cli.fit import fit
from symgui.cli.landmarks import landmarks
from symgui.cli.models import models
from symgui.cli.render import render
from symgui.errors import InputError

app = typer.Typer(
    help="Turn one photo into a 3D face, its skin colour and its light.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(fit)
app.command()(render)
app.add_typer(landmarks, name="landmarks")
app.add_typer(models, name="models")


def main() -> None:
    try:
        app()
    except InputError as error:
        print(f"symgui: {error}", file=sys.stderr)
        sys.exit(1)
