"""The photos that ship with the app."""

from pathlib import Path

from symgui.resources import resource_path


def sample_portrait() -> Path:
    """A real photo, 512 px square: NASA's public-domain portrait of Eileen Collins."""
    return resource_path("fetched", "portrait.png")
