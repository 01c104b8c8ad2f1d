"""Every panel and where it sits. The window builds its docks, workspaces and View menu from this."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

WORKSPACES = ("Annotate", "Fit", "Present")
Place = Literal["centre", "left", "lower left", "right", "lower right", "bottom"]


@dataclass(frozen=True)
class Panel:
    title: str
    widget: str
    """A QWidget that takes the session, as "module:class" under `symgui.gui`."""
    places: dict[str, Place]
    """By workspace. Panels in one place share it as tabs, and the first is on top."""


PANELS: tuple[Panel, ...] = (
    Panel("Images", "panels.images.panel:ImagesPanel", {"Annotate": "left", "Fit": "left"}),
    Panel("Comparison", "panels.comparison.panel:ComparisonPanel", {"Fit": "centre"}),
    Panel("Convergence", "panels.convergence.panel:ConvergencePanel", {"Fit": "bottom"}),
    Panel("Stage weights", "panels.weights.panel:WeightsPanel", {"Fit": "lower right"}),
    Panel("Inspector", "panels.inspector.panel:InspectorPanel", {"Fit": "lower right"}),
    Panel("Runs", "panels.runs.panel:RunsPanel", {"Fit": "lower right"}),
    Panel("3D Viewer", "panels.view3d:ViewerPanel", {"Fit": "right"}),
    Panel("Photo", "panels.annotate.panel:AnnotatePanel", {"Annotate": "centre"}),
    Panel("Guide", "panels.annotate.guide:GuidePanel", {"Annotate": "right"}),
    Panel(
        "Anchors",
        "panels.annotate.anchor_list:AnchorsPanel",
        {"Annotate": "lower right", "Fit": "lower left"},
    ),
    Panel("Symmetry", "panels.symmetry.panel:SymmetryPanel", {"Fit": "lower left"}),
    Panel("Present", "present.workspace:PresentWorkspace", {"Present": "centre"}),
)

EXTENSIONS: tuple[str, ...] = (
    "dialogs.tools_menu:install",
    "dialogs.truth.menu:install",
    "dialogs.export:install",
    "dialogs.view_files:install",
)
"""Features with menu entries but no panel, as "module:function". Each gets the session and the window."""


def load(name: str) -> Any:
    """What "module:name" stands for. Naming it in this way keeps its imports out of start-up."""
    module, attribute = name.split(":")
    return getattr(import_module(f"symgui.gui.{module}"), attribute)
