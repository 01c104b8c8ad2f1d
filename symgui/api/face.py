"""What a script gets back from a fit."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from symgui.analysis.covariance import Covariance, stage_covariance
from symgui.analysis.head import Head
from symgui.api.recipes import StageName, loaded_recipe, stage_index
from symgui.api.settings import Locks, Mask, Settings
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.pipeline import fit_views, stage_problem
from symgui.fitting.recipe import Recipe
from symgui.fitting.request import FitRequest, Resume
from symgui.fitting.result import FitResult
from symgui.io.export.kinds import export_targets
from symgui.model.morphable import REGIONS
from symgui.model.pairs import Pairs
from symgui.presentation.face import ExportedFace
from symgui.render.lamps import lamp
from symgui.render.lighting import direction_from_angles
from symgui.render.maps import MAPS, float_map, texture_map
from symgui.render.parameters import Parameters
from symgui.results.exporting import make_exports
from symgui.results.fit_folder import FIT_NAMES, fit_files
from symgui.results.photo_output import export_output, photo_output
from symgui.runtime.one_core import one_core
from symgui.runtime.progress import Report

PathLike = str | Path


def _given_start(result: FitResult, stage: int) -> Parameters | None:
    """A start that was given for this stage holds when the stage is run again."""
    return result.restart[1] if result.restart and result.restart[0] == stage else None


def region_index(region: str) -> int:
    if region not in REGIONS:
        raise InputError(f"there is no region {region!r}; they are {', '.join(REGIONS)}")
    return REGIONS.index(region)


@dataclass(frozen=True, eq=False)
class FittedFace(ExportedFace):
    model_reference: str | None = None
    inputs: tuple[Path, ...] = ()
    """The other files that the fit read, which are never replaced."""
    notes: tuple[str, ...] = ()
    """What the user should know of how those were read."""

    def __repr__(self) -> str:
        return f"<FittedFace of {self.name}: {self.result!r}>"

    @property
    def vertices(self) -> Array:
        """(V, 3) in millimetres, for `model.triangles`."""
        return self.scene.vertices

    @property
    def neutral_vertices(self) -> Array:
        """The same with every expression at zero."""
        return self.scene.neutral

    def image(self, kind: str) -> Array:
        """Float32 at the photo's size, NaN off the head. `docs/method-api.md` lists the kinds."""
        if kind not in (*MAPS, "photo_albedo"):
            raise InputError(f"there is no image of {kind!r}; the kinds are {', '.join(MAPS)}, photo_albedo")
        with one_core():
            return float_map(self.scene, kind) if kind in MAPS else texture_map(self.scene, self.texture)

    def after(self, stage: StageName) -> "FittedFace":
        """The face as that stage left it."""
        index = self._stage_index(stage)
        return self._with_results([result.until(index) for result in self.head.results])

    def resume(
        self,
        stage: StageName,
        recipe: PathLike | Recipe | None = None,
        *,
        start: Parameters | None = None,
        pairs: PathLike | Pairs | None = None,
        locks: Locks | None = None,
        exclude: Mask | None = None,
        include: Mask | None = None,
        last_stage: StageName | None = None,
    ) -> "FittedFace":
        """Keep the stages before `stage`, and fit again from there with whatever is given changed."""
        recipe = self.result.recipe if recipe is None else loaded_recipe(recipe)
        index = stage_index([each.name for each in recipe.stages], stage)
        if index > self.result.finished_stages:
            raise InputError(f"only {self.result.finished_stages} stages were fitted, so resume after those")
        own, requests = Settings(pairs, locks, exclude, include, start, last_stage), []
        for fit in self.head.fits:
            settings = own if fit.result is self.result else Settings(pairs, last_stage=last_stage)
            request = settings.applied(
                FitRequest(self.model, fit.photo, fit.result.inputs).with_inputs(recipe=recipe)
            )
            begin = settings.start or _given_start(fit.result, index)
            if start:  # The other views keep their own pose and light, and take the person.
                before = fit.result.stages[index - 1] if index else fit.result.history[0]
                begin = dataclasses.replace(begin or before.parameters, identity=start.identity)
            requests.append(
                dataclasses.replace(request, resume=Resume(fit.result, index, begin), restart=None)
            )
        return self._with_results(fit_views(requests))

    def residuals(self, stage: StageName, region: str | None = None) -> dict[str, Array]:
        """By term, where the stage ended. They are weighted, so their squares sum to each term's cost."""
        index, where = self._solve(stage, region)
        fits, view = self.head.fits, self.head.results.index(self.result)
        requests = [FitRequest(self.model, fit.photo, fit.result.inputs) for fit in fits]
        reached = [fit.result.stages[index].parameters for fit in fits]
        with one_core(), np.errstate(all="ignore"):
            cost = stage_problem(requests, reached, self.result.recipe.stages[index], where).views[view]
            return {
                name: np.sqrt(cost.weights[name]) * term.evaluate(reached[view], False).values.astype(float)
                for name, term in cost.terms.items()
            }

    def covariance(self, stage: StageName, region: str | None = None) -> Covariance:
        """Of all that the stage frees, where it ended: the inverse of its J'J."""
        photos = [fit.photo for fit in self.head.fits]
        return stage_covariance(self.model, photos, self.head.results, *self._solve(stage, region))

    def _stage_index(self, stage: StageName) -> int:
        return stage_index([each.name for each in self.result.stages], stage)

    def _solve(self, stage: StageName, region: str | None) -> tuple[int, int | None]:
        chosen = self.result.recipe.stages[index := self._stage_index(stage)]
        if chosen.regions != (region is not None):
            need = f"give one of the regions {', '.join(REGIONS)}" if chosen.regions else "it has no regions"
            raise InputError(f"stage {chosen.name}: {need}")
        return index, None if region is None else region_index(region)

    def _with_results(self, results: list[FitResult]) -> "FittedFace":
        fits = [fit._replace(result=result) for fit, result in zip(self.head.fits, results, strict=True)]
        own = results[self.head.results.index(self.result)]
        return dataclasses.replace(self, result=own, joint=Head(self.model, fits))

    def export(
        self,
        out: PathLike,
        *kinds: str,
        light: tuple[float, float] | None = None,
        neutral: bool = False,
        bare: bool = False,
        replace: bool = False,
        on_progress: Report | None = None,
    ) -> list[Path]:
        """Write one export to a file, or several to a folder, and return the files. See `docs/exports.md`.

        `light` is a lamp's azimuth and elevation in degrees. `neutral` takes the expression away, and `bare`
        the hair and headwear. Raise `Cancelled` in `on_progress` to stop.
        """
        output = export_output(Path(out), kinds, self.photo_path, self.stamp, self.inputs, replace)
        output.check()
        output.write(
            files := make_exports(
                self.posed(light, neutral, bare, out), export_targets(Path(out), kinds), on_progress
            )
        )
        return list(files)

    def save(self, folder: PathLike, *, replace: bool = False) -> None:
        """Write what `symgui fit` writes for one photo."""
        paths = [Path(folder, name) for name in FIT_NAMES]
        output = photo_output(paths, self.photo_path, self.stamp, self.inputs, replace)
        output.check()
        output.write(fit_files(Path(folder), self, self.model_reference))

    def posed(
        self, light: tuple[float, float] | None, neutral: bool, bare: bool, out: PathLike
    ) -> "FittedFace":
        """The same, to be exported to `out` under this lamp, and with or without its expression and hair."""
        if light is None and self.light is None and (neutral, bare) == (self.neutral, self.bare):
            return self  # A copy would work out the scene and encode the texture again.
        if light is not None and not np.isfinite(light).all():
            raise InputError(f"{out}: the light's azimuth and elevation must be numbers")
        chosen = (
            None if light is None else lamp(self.parameters.light, direction_from_angles(np.array(light)))
        )
        return dataclasses.replace(self, light=chosen, neutral=neutral, bare=bare, joint=self.head)
