"""The `symgui` command. Each command imports its libraries only when it runs, to keep `--help` quick."""

import io
import os
import sys

import typer

from symgui.cli.compare import compare
from symgui.cli.evaluate import evaluate
from symgui.cli.export import export
from symgui.cli.fit import fit
from symgui.cli.landmarks import landmarks
from symgui.cli.models import models
from symgui.cli.progress import warn
from symgui.cli.render import render
from symgui.cli.wildcards import expand_wildcards
from symgui.cli.window import demo, open_window
from symgui.errors import InputError

app = typer.Typer(
    help="Turn one photo into a 3D face, its skin colour and its light.\n\n"
    "With no command, symgui [PHOTO | FOLDER | PROJECT ...] opens the window.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("open")(open_window)
app.command()(demo)
app.command()(fit)
app.command()(export)
app.command()(render)
app.command()(compare)
app.command()(evaluate)
app.add_typer(landmarks, name="landmarks")
app.add_typer(models, name="models")


def with_command(arguments: list[str]) -> list[str]:
    """Anything that starts with neither a command nor the request for help is for `open`."""
    commands = typer.main.get_group(app).commands
    named = arguments and (arguments[0] in commands or arguments[0] == "--help")
    return arguments if named else ["open", *arguments]


def main() -> None:
    os.environ.setdefault("OPENCV_LOG_LEVEL", "ERROR")  # Its warnings would come before our own message.
    # A file's name may have letters that the output's encoding lacks, as in a pipe on Windows.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = with_command(sys.argv[1:])
        if sys.platform == "win32":
            arguments = expand_wildcards(typer.main.get_group(app), arguments)
        app(arguments, prog_name="symgui")
    except InputError as error:
        warn(error)
        sys.exit(1)
    except OSError as error:
        # Merely asking whether a path exists fails if its name is too long or its folder may not be entered.
        if error.filename is None:
            raise
        warn(f"{error.filename}: {error.strerror}")
        sys.exit(1)
