"""The photos that ship with the app."""

from dataclasses import dataclass
from pathlib import Path

from symgui.resources import resource_path


@dataclass(frozen=True)
class Sample:
    path: Path
    title: str


def sample_photos() -> list[Sample]:
    return [Sample(sample_portrait(), "A real portrait")]


def sample_portrait() -> Path:
    """A real photo, 512 px square: NASA's public-domain portrait of Eileen Collins."""
    return resource_path("fetched", "portrait.png")
