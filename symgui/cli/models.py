"""`symgui models`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symgui.cli.options import ModelOption, ReplaceOption
from symgui.cli.progress import progress_bar
from symgui.errors import InputError

if TYPE_CHECKING:
    from symgui.model.morphable import MorphableModel

models = typer.Typer(help="List, install and build face models.", no_args_is_help=True, rich_markup_mode=None)

_Name = Annotated[str | None, typer.Option(help="The name to install it under.")]


@models.command("list")
def list_models() -> None:
    """Show the models on this computer, and where to get others."""
    from symgui.model_store.catalogue import KNOWN_MODELS, how_to_get
    from symgui.model_store.summary import available_models

    here = available_models()
    for summary in here:
        print(
            f"{summary.name}\n  {summary.contents}\n  Source: {summary.source}\n  Licence: {summary.licence}"
        )
    print("\nNot installed")
    for name, known in KNOWN_MODELS.items():
        if name not in (summary.name for summary in here):
            print(f"{name}\n  {known.title}: {known.contents}\n  Source: {known.source}")
            print(f"  Licence: {known.licence}\n  To use it: {how_to_get(name)}")


@models.command()
def install(
    model: Annotated[
        str, typer.Argument(metavar="NAME|PATH", help="ict-facekit, gnm, or a model's file or folder.")
    ],
    name: _Name = None,
    replace: ReplaceOption = False,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Download from this folder, and not from the maker.")
    ] = None,
) -> None:
    """Convert or download a model, so that --model finds it by name."""
    from symgui.model_store.install import install_model

    with progress_bar() as report:
        installed = install_model(model, name, replace, mirror, report)
    _announce(installed, f"Installed. Use it with: --model {installed.name}")


@models.command()
def remove(name: str) -> None:
    """Delete an installed model. The files that it came from are left alone."""
    from symgui.model_store.install import remove_model

    remove_model(name)


@models.command()
def build(
    meshes: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER]",
            help="Registered OBJ or PLY meshes. Without it, the built-in model is rebuilt.",
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The .symmodel to write, in place of installing it.")
    ] = None,
    name: _Name = None,
    replace: ReplaceOption = False,
    components: Annotated[int, typer.Option(min=1, help="From meshes: the most components to keep.")] = 199,
    data: Annotated[
        Path,
        typer.Option(metavar="DIR", envvar="SYMGUI_DATA", help="Built-in: the folder with london/, models/."),
    ] = Path("../shared/data"),
    leave_out: Annotated[
        str,
        typer.Option(
            metavar="IDS",
            help="Built-in: London people to leave out, as 001,010, or held-out for the test people.",
        ),
    ] = "",
) -> None:
    """Make a model from your own registered meshes, or rebuild the built-in one."""
    from symgui.io.models.native import SUFFIX

    if out is not None and out.suffix.lower() != SUFFIX:
        raise InputError(f"{out}: a model's file name must end in {SUFFIX}")
    if meshes is None:
        _rebuild_built_in(data, out, leave_out, replace)
    elif leave_out:
        raise InputError(
            "--leave-out is for the built-in model; leave meshes out by moving them from the folder"
        )
    else:
        _build_own(meshes, out, name, replace, components)


@models.command()
def mean(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where mesh.obj and mean.json go.")],
    model: ModelOption = None,
    replace: ReplaceOption = False,
) -> None:
    """Write the mean face, and its 68 landmarks."""
    from symgui.model_store.library import load_model
    from symgui.model_store.mean_face import write_mean_face

    with progress_bar() as report:
        write_mean_face(out, load_model(model, report), replace)
    print(out / "mesh.obj")


def _build_own(meshes: Path, out: Path | None, name: str | None, replacing: bool, components: int) -> None:
    from symgui.io.models.native import write_model
    from symgui.io.overwrite import check_targets
    from symgui.model_import.from_meshes import build_from_meshes
    from symgui.model_store.install import checked_name, name_from, shelve
    from symgui.model_store.library import import_template, installed_file

    name = checked_name(name or name_from(out or meshes.resolve()))
    target = out or installed_file(name)
    check_targets([target] if target else [], replacing)
    with progress_bar() as report:
        model = build_from_meshes(meshes, name, import_template(), components, report)
    if out is None:
        model = shelve(model, name, replacing)
    else:
        check_targets([out], replacing)
        write_model(out, model)
    _announce(model, f"Built. Use it with: --model {out or model.name}")


def _rebuild_built_in(data: Path, out: Path | None, leave_out: str, replacing: bool) -> None:
    from symgui.model_store.store import built_in_file
    from symgui.training.built_in import build_built_in_model
    from symgui.training.london import TEST_PEOPLE

    if leave_out and out is None:
        raise InputError("--leave-out needs --out, so that the shipped model is not replaced by a lesser one")
    if out is None and not replacing:
        raise InputError(
            f"{built_in_file()}: is the shipped model, which earlier fits need. "
            "Write another with --out FILE, or add --replace"
        )
    london = data / "london"
    if not (london / "neutral").is_dir():
        raise InputError(f"{london}: the London set's neutral/ folder is not there; say where with --data")
    ids = list(TEST_PEOPLE) if leave_out == "held-out" else leave_out.replace(",", " ").split()
    out = out or built_in_file()
    with progress_bar() as report:
        model = build_built_in_model(data, out, ids, report, replace=replacing)
    _announce(model, f"Written to {out}")


def _announce(model: "MorphableModel", outcome: str) -> None:
    from symgui.model_import.mirror_quality import mirror_quality
    from symgui.model_store.summary import contents_of

    print(f"{model.name}\n  {contents_of(model)}\n  Licence: {model.licence}")
    print(f"  Mirror map: {mirror_quality(model)}\n{outcome}")
