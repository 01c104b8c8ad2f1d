"""Asks how long the ruler's line is, and gives photos that scale."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from symgui.gui.dialogs.remarks import run_form
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, plain_label
from symgui.gui.wording import counted

_UNITS = ("mm", "cm", "in")
_SHORTEST_PIXELS = 2


def ask_for_length(session: Session, pixels: float) -> None:
    """It offers the last length, since a set of photos shows one ruler."""
    path, photos, preferences = session.path, session.document.photos, session.preferences
    if path is None or pixels < _SHORTEST_PIXELS:
        session.warn("The ruler's two ends were on one spot. The longer the line, the truer the scale.")
        return
    length = QDoubleSpinBox(decimals=3, minimum=0.001, maximum=1e6)
    length.setValue(preferences.recall("ruler/length", 100.0))
    length.selectAll()
    unit = QComboBox(editable=True)
    unit.addItems(_UNITS)
    unit.setCurrentText(preferences.recall("ruler/unit", _UNITS[0]))
    unscaled = [other for other, entry in photos.items() if other != path and not entry.specimen.scale]
    choices = {
        "This photo": [path],
        **(
            {f"Also the {counted(len(unscaled), 'photo')} with no scale": [path, *unscaled]}
            if unscaled
            else {}
        ),
        **({f"All {len(photos):,} photos": [*photos]} if len(photos) > len(unscaled) + 1 else {}),
    }
    which = choice_box("Photos", "Share a scale only among photos taken alike", {key: key for key in choices})
    rows = ("&Length", length), ("&Unit", unit), ("&For", which)
    if not run_form("Scale", ("", plain_label(f"The line is {pixels:.1f} pixels long.")), *rows):
        return
    scale, name, chosen = length.value() / pixels, unit.currentText().strip(), choices[which.currentData()]
    preferences.remember("ruler/length", length.value())
    preferences.remember("ruler/unit", name)
    specimens = {each: replace(photos[each].specimen, scale=scale, unit=name) for each in chosen}
    session.edit("Set the scale", lambda document: document.with_specimens(specimens))
    session.say(f"Set the scale of {counted(len(chosen), 'photo')}.")
