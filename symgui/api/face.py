"""What a script gets back from a fit."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.export.kinds import export_targets
from symgui.presentation.face import ExportedFace
from symgui.render.lamps import lamp
from symgui.render.lighting import direction_from_angles
from symgui.results.exporting import make_exports
from symgui.results.fit_folder import FIT_NAMES, fit_files
from symgui.results.photo_output import export_output, photo_output
from symgui.runtime.progress import Report

PathLike = str | Path


@dataclass(frozen=True, eq=False)
class FittedFace(ExportedFace):
    model_reference: str | None = None
    inputs: tuple[Path, ...] = ()
    """The other files that the fit read, which are never replaced."""
    notes: tuple[str, ...] = ()
    """What the user should know of how those were read."""

    @property
    def vertices(self) -> Array:
        """(V, 3) in millimetres, for `model.triangles`."""
        return self.scene.vertices

    @property
    def neutral_vertices(self) -> Array:
        """The same with every expression at zero."""
        return self.scene.neutral

    def export(
        self,
        out: PathLike,
        *kinds: str,
        light: tuple[float, float] | None = None,
        neutral: bool = False,
        replace: bool = False,
        on_progress: Report | None = None,
    ) -> list[Path]:
        """Write one export to a file, or several to a folder, and return the files. See `docs/exports.md`.

        `light` is a lamp's azimuth and elevation in degrees, and `neutral` takes the expression away. Raise
        `Cancelled` in `on_progress` to stop.
        """
        output = export_output(Path(out), kinds, self.photo_path, self.stamp, self.inputs, replace)
        output.check()
        output.write(
            files := make_exports(
                self.posed(light, neutral, out), export_targets(Path(out), kinds), on_progress
            )
        )
        return list(files)

    def save(self, folder: PathLike, *, replace: bool = False) -> None:
        """Write what `symgui fit` writes for one photo."""
        paths = [Path(folder, name) for name in FIT_NAMES]
        output = photo_output(paths, self.photo_path, self.stamp, self.inputs, replace)
        output.check()
        output.write(fit_files(Path(folder), self, self.model_reference))

    def posed(self, light: tuple[float, float] | None, neutral: bool, out: PathLike) -> "FittedFace":
        """The same, to be exported to `out` under this lamp, and with or without its expression."""
        if light is None and self.light is None and neutral == self.neutral:
            return self  # A copy would work out the scene and encode the texture again.
        if light is not None and not np.isfinite(light).all():
            raise InputError(f"{out}: the light's azimuth and elevation must be numbers")
        chosen = (
            None if light is None else lamp(self.parameters.light, direction_from_angles(np.array(light)))
        )
        return dataclasses.replace(self, light=chosen, neutral=neutral, joint=self.head)
