"""Where the shipped files are."""

from pathlib import Path


def resource_path(*parts: str) -> Path:
    """A file under `resources/`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "shipped"
    return (installed if installed.is_dir() else package.parent / "resources").joinpath(*parts)
