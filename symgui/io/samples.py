"""The photos that ship with the app."""

from dataclasses import dataclass
from pathlib import Path

from symgui.resources import resource_path

SIDE_LIGHT = (-62.0, 14.0)
"""The azimuth and elevation that the side-lit sample was rendered with."""


@dataclass(frozen=True)
class Sample:
    path: Path
    title: str


def sample_photos() -> list[Sample]:
    return [
        Sample(sample_portrait(), "A real portrait"),
        SIDE_LIT,
        Sample(rendered_sample("turned"), "Turned (computer-made)"),
    ]


def rendered_sample(name: str) -> Path:
    """A picture of nobody: a random face of the built-in model, made by `training/samples.py`."""
    return resource_path("samples", f"rendered-{name}.jpg")


def sample_portrait() -> Path:
    """A real photo, 512 px square: NASA's public-domain portrait of Eileen Collins."""
    return resource_path("fetched", "portrait.png")


SIDE_LIT = Sample(rendered_sample("side-lit"), "Side-lit (computer-made)")
