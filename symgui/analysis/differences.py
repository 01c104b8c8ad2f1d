"""Which settings differ between two fits."""

from itertools import zip_longest

from symgui.fitting.recipe import Recipe, Stage
from symgui.fitting.result import FitResult
from symgui.landmarks.anchors import Anchor
from symgui.render.parameters import BLOCKS
from symgui.terms.catalogue import term_title

Difference = tuple[str, str, str]
"""A setting's name, and its value in each fit, in words."""
_MOST_ANCHORS_NAMED = 6


def differing_settings(first: FitResult, second: FitResult) -> list[Difference]:
    found = _recipes(first.recipe, second.recipe) + _anchors(first, second)
    for title, a, b in (
        ("Symmetric pairs", first.inputs.pairs, second.inputs.pairs),
        ("Excluded discs", first.inputs.excluded, second.inputs.excluded),
        ("Included discs", first.inputs.included, second.inputs.included),
        ("Points moved on the 3D face", first.inputs.own_points, second.inputs.own_points),
    ):
        if a != b:
            found.append((title, str(len(a)), f"{len(b)}{', not the same' if len(a) == len(b) else ''}"))
    for lock in {**first.inputs.locked, **second.inputs.locked}:
        block, index = BLOCKS[lock[0]], lock[1]
        title = f"Lock on {block.title.lower()}, {block.labels[index] if block.labels else index + 1}"
        found.append(
            (
                title,
                _in_words(first.inputs.locked.get(lock, "free")),
                _in_words(second.inputs.locked.get(lock, "free")),
            )
        )
    ours, theirs = _circumstances(first), _circumstances(second)
    found += [(title, ours[title], theirs[title]) for title in ours]
    return [difference for difference in found if difference[1] != difference[2]]


def _circumstances(run: FitResult) -> dict[str, str]:
    return {
        "Model": f"{run.model_name} ({run.model_digest[:8]})",
        "Corrections to the model": run.model_corrections or "none",
        "Photos fitted together": str(run.view_count),
        "Stages run": f"{len(run.stages)}{', stopped' if run.stopped else ''}",
        "Started from edited values": _edited_start(run),
    }


def _edited_start(run: FitResult) -> str:
    return f"at stage {run.restart[0] + 1}" if run.restart and run.has_edited_start else "no"


def _recipes(first: Recipe, second: Recipe) -> list[Difference]:
    found = [("Recipe", first.name, second.name)]
    for option in first.options.__struct_fields__:
        a, b = (_in_words(getattr(recipe.options, option)) for recipe in (first, second))
        found.append((option.replace("_", " ").capitalize(), a, b))
    for term in {**first.losses, **second.losses}:
        found.append(
            (
                f"Loss of {term_title(term).lower()}",
                first.losses.get(term, "squared"),
                second.losses.get(term, "squared"),
            )
        )
    for number, (one, other) in enumerate(zip_longest(first.stages, second.stages), 1):
        if one and other:
            terms = [*{**one.weights, **other.weights}]
            ours, theirs = _stage_settings(one, terms), _stage_settings(other, terms)
            found += [(f"Stage {number}: {title}", ours[title], theirs[title]) for title in ours]
        else:
            found.append((f"Stage {number}", one.name if one else "none", other.name if other else "none"))
    return found


def _stage_settings(stage: Stage, terms: list[str]) -> dict[str, str]:
    plain = ("shape_fraction", "albedo_fraction", "iterations", "tolerance", "regions")
    return {
        **{term_title(name).lower(): _in_words(stage.active_weights.get(name, False)) for name in terms},
        **{f"{block.title.lower()} free": _in_words(name in stage.free) for name, block in BLOCKS.items()},
        **{name.replace("_", " "): _in_words(getattr(stage, name)) for name in plain},
    }


def _anchors(first: FitResult, second: FitResult) -> list[Difference]:
    a, b = first.anchors, second.anchors
    changed = [name for name in {**a, **b} if a.get(name) != b.get(name)]
    if len(changed) > _MOST_ANCHORS_NAMED:
        return [("Anchors", str(len(a)), f"{len(b)}; {len(changed)} differ")]
    return [
        (f"Anchor {name.replace('_', ' ')}", _place(a.get(name)), _place(b.get(name))) for name in changed
    ]


def _place(anchor: Anchor | None) -> str:
    if anchor is None or anchor.hidden:
        return "hidden" if anchor else "none"
    return f"{anchor.x:.2f}, {anchor.y:.2f} ({anchor.origin})"


def _in_words(value: float | str) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else f"{value:.10g}"
