"""The output of a fit or an export, which belongs to its photo."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from symgui.io.export.kinds import KINDS, export_targets, files_of
from symgui.io.output import Output
from symgui.results.fit_leftovers import untouched_files


def photo_output(
    paths: Sequence[Path],
    photo: Path | None,
    stamp: str,
    inputs: Iterable[Path] = (),
    replace: bool = False,
    named: Path | None = None,
) -> Output:
    inputs = (*inputs, *([photo] if photo else []))
    return Output(
        tuple(paths), stamp, inputs, replace, named, partial(untouched_files, paths[0].parent, photo)
    )


def export_output(
    out: Path, kinds: Sequence[str], photo: Path | None, stamp: str, inputs: Iterable[Path], replace: bool
) -> Output:
    """`out` and `kinds` are those of `export_targets`."""
    targets = export_targets(out, kinds)
    named = out if out in targets and KINDS[targets[out]].is_picture_or_mesh else None
    return photo_output(
        [file for path in targets for file in files_of(path)], photo, stamp, inputs, replace, named
    )
