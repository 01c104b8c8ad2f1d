"""Asks where a scheme's new curve runs, and how many points it has."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox

from symgui.annotation.scheme_edits import FEATURES, with_curve_along
from symgui.gui.anchors.markers import readable
from symgui.gui.dialogs.remarks import run_form
from symgui.gui.widgets.controls import choice_box
from symgui.landmarks.scheme import Curve, Scheme
from symgui.model.morphable import MorphableModel

_ALONG, _THEMSELVES = "along", "themselves"
_MOST_POINTS = 200


def as_name(text: str) -> str:
    """Files part their cells by spaces."""
    return "_".join(text.split())


def ask_for_curve(
    scheme: Scheme, model: MorphableModel, selected: tuple[str, ...], taken: Collection[str]
) -> Scheme:
    """The scheme with the curve, or as it was. New points avoid the names that are `taken`."""
    ways = {feature: f"New points along the {readable(feature)}" for feature in FEATURES}
    if selected[1:]:
        own = {_ALONG: "New points along the selected ones", _THEMSELVES: "The selected points"}
        just_added = any(curve.points == selected for curve in scheme.curves)
        ways = ways | own if just_added else own | ways
    way, name = choice_box("Where the curve runs", titles=ways), QLineEdit()
    points, closed = QSpinBox(minimum=3, maximum=_MOST_POINTS, value=9), QCheckBox("Its ends are &joined")

    def follow() -> None:
        chosen = way.currentData()
        name.setPlaceholderText(chosen if chosen in FEATURES else f"curve{len(scheme.curves) + 1}")
        points.setEnabled(chosen != _THEMSELVES)

    way.currentIndexChanged.connect(follow)
    follow()
    if not run_form("Add Curve", ("&Through", way), ("&Points", points), ("&Name", name), ("", closed)):
        return scheme
    guides = FEATURES.get(way.currentData(), selected)
    curve = Curve(as_name(name.text()) or name.placeholderText(), guides, closed.isChecked())
    if way.currentData() == _THEMSELVES:
        return replace(scheme, curves=(*scheme.curves, curve))
    return with_curve_along(scheme, model, curve, points.value(), taken)
