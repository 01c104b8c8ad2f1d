"""The Anchors menu, as a table."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from symgui.gui.anchors import edits, scheme_change, second, selection
from symgui.gui.anchors.agreement_dialog import show_agreement
from symgui.gui.anchors.scheme_dialog import edit_own_scheme
from symgui.gui.anchors.state import BRUSHES, Annotation, Mode
from symgui.project.own_schemes import other_scheme


class Command(NamedTuple):
    text: str
    key: str | tuple[str, ...]
    icon: str
    run: Callable[[Annotation], object]
    needs: Callable[[Annotation], object]
    tip: str
    is_on: Callable[[Annotation], bool] | None = None
    """Makes it a switch."""


def _photo(annotation: Annotation) -> object:
    return annotation.session.photo


def _anchors(annotation: Annotation) -> object:
    return annotation.session.photo and annotation.anchors


def _selection(annotation: Annotation) -> object:
    return annotation.session.photo and annotation.selected


def _in_another_scheme(annotation: Annotation) -> object:
    return annotation.anchors and other_scheme(annotation.session.document, annotation.anchors)


def _brushing(annotation: Annotation) -> object:
    return annotation.mode in BRUSHES


def _sighted(needs: Callable[[Annotation], object]) -> Callable[[Annotation], object]:
    """For what proposes points or shows the 3D face, which one who works blind must not see."""
    return lambda annotation: not annotation.blind and needs(annotation)


def _second_set(annotation: Annotation) -> object:
    return annotation.has_second_set


def _disputed(annotation: Annotation) -> object:
    return annotation.selected and annotation.other


def _mode(text: str, key: str, icon: str, mode: Mode, tip: str) -> Command:
    def enter(annotation: Annotation) -> None:
        annotation.come_into_view()
        annotation.set_mode(mode)

    needs = _sighted(_photo) if mode in ("three clicks", *BRUSHES) else _photo
    return Command(text, key, icon, enter, needs, tip, lambda annotation: annotation.mode == mode)


def _switch(text: str, key: str, icon: str, name: str, tip: str) -> Command:
    def is_on(annotation: Annotation) -> bool:
        return annotation.switches[name]

    return Command(text, key, icon, partial(Annotation.flip, name=name), lambda _: True, tip, is_on)


# fmt: off
MENU: dict[tuple[str, str], tuple[Command, ...]] = {
    ("Anchors", "mode"): (
        _mode("Adjust", "A", "cursor-default-outline", "adjust",
              "Drag anchors, or a box round several. Arrows nudge a pixel; with Shift 10, with Alt 0.1"),
        _mode("Three Clicks", "T", "gesture-tap", "three clicks",
              "Click the eyes and the mouth, and the 3D face places the rest"),
        _mode("Point by Point", "P", "format-list-numbered", "point by point",
              "Place each point in turn, as the guide face shows"),
        _mode("Ruler", "R", "ruler", "ruler", "Set the photo's scale: click both ends of a known length"),
    ),
    ("Anchors/Brushes", ""): (
        _mode("Exclude Brush", "B", "brush", "exclude",
              "Paint over hair, hands or glasses that the fit has not left out. Shift rubs out"),
        _mode("Include Brush", "Shift+B", "brush-variant", "include",
              "Paint over skin that the fit has wrongly left out. Shift rubs out"),
        Command("Clear Brush Strokes", "", "", edits.clear_strokes,
                lambda annotation: any(annotation.session.face.brushed),
                "Leave it to the visibility map what is skin"),
        Command("Larger Brush", "]", "", partial(Annotation.resize_brush, factor=1.25), _brushing,
                "Make the brush larger"),
        Command("Smaller Brush", "[", "", partial(Annotation.resize_brush, factor=0.8), _brushing,
                "Make the brush smaller"),
    ),
    ("Anchors/Select", ""): (
        Command("Next Point", ".", "", partial(selection.step, direction=1), _photo,
                "Go to the next point; on the photo, so does Tab"),
        Command("Previous Point", ",", "", partial(selection.step, direction=-1), _photo,
                "Go to the previous point; on the photo, so does Shift+Tab"),
        Command("Doubtful Point", "W", "crosshairs-question", selection.go_to_doubtful, _sighted(_anchors),
                "Go to the point that is likeliest to be wrong, then to the next"),
        Command("All Points", "Ctrl+A", "", selection.select_all, _anchors,
                "Select every anchor, to move them together"),
        Command("No Points", "Esc", "", selection.escape, selection.can_escape,
                "Drop the selection, or leave the tool"),
    ),
    ("Anchors", "points"): (
        Command("Hide or Show", "H", "eye-off-outline", edits.toggle_hidden,
                lambda annotation: annotation.selected or annotation.mode == "point by point",
                "A hidden point is kept and saved, but takes no part in the fit"),
        Command("Pin or Release", "K", "pin-outline", edits.toggle_pinned, _sighted(_selection),
                "A pinned point counts as placed by you: it stays put and weighs more"),
        Command("Snap to the 3D Face", "Shift+S", "target", edits.snap_to_face, _sighted(_selection),
                "Move the selected points to where the others put them"),
        Command("Snap Curve to Edge", "E", "vector-curve", edits.snap_to_edge, edits.curves_in_hand,
                "Move the selected point's curve, or every curve, onto the nearest edge in the photo"),
        Command("Delete Points", ("Del", "Backspace"), "delete-outline", edits.delete_selected, _selection,
                "Delete the selected anchors"),
    ),
    ("Anchors", "set"): (
        Command("Place the Rest", "Shift+R", "auto-fix", edits.place_the_rest,
                _sighted(lambda annotation: 3 <= len(annotation.anchors) < len(annotation.names)),
                "Take every missing point from the 3D face"),
        Command("Swap Left and Right", "Shift+X", "swap-horizontal", edits.swap_sides, _anchors,
                "Mend swapped sides; if none are found, swap the selected points, or all"),
        Command("Copy from Previous Photo", "Shift+C", "content-duplicate", edits.copy_from_previous,
                _sighted(_photo), "Start from the previous photo's anchors"),
    ),
    ("Anchors", "faces"): (
        Command("Add Face", "Shift+A", "account-plus-outline", edits.add_face, _anchors,
                "Mark another face on this photo"),
        Command("Remove Face", "Shift+Del", "account-minus-outline", edits.remove_face,
                lambda annotation: annotation.anchors or annotation.session.face_index,
                "Remove this face, with its anchors and its fit"),
    ),
    ("Anchors", "scheme"): (
        Command("Own Scheme…", "", "", edit_own_scheme, lambda annotation: annotation.session.model,
                "Make, open or save a scheme: named points on the 3D face, with lines and curves"),
        Command("Use This Face's Scheme", "", "", scheme_change.take_scheme_of_face, _in_another_scheme,
                "Give the project the scheme that this face is marked in"),
        Command("Convert to the Project's Scheme", "", "", scheme_change.convert_to_scheme,
                _in_another_scheme, "Add the points that this face lacks of the project's scheme"),
        Command("Remove Points Outside the Scheme", "", "", edits.trim_to_scheme,
                lambda annotation: annotation.anchors.keys() - annotation.session.document.scheme_names,
                "Keep only the points of the project's scheme"),
    ),
    ("Anchors/Two Annotators", "set"): (
        Command("Open Second Set…", "", "account-multiple-outline", second.ask_to_open, _photo,
                "Compare with a colleague's project or landmark files, which are only read"),
        Command("Remove Second Set", "", "", second.remove_second_set, _second_set,
                "Take the colleague's points out of this project"),
        Command("Work Blind", "", "blinds", second.toggle_blind, lambda annotation: annotation.session.path,
                "Hide the proposals, the 3D face and the second set, and place every point yourself",
                lambda annotation: annotation.blind),
        Command("Agreement…", "", "table", show_agreement, _sighted(_second_set),
                "How well the two sets agree, by point and by photo, in figures for a paper"),
    ),
    ("Anchors/Two Annotators", "settle"): (
        Command("Next Disagreement", "D", "vector-difference", second.go_to_disagreement,
                _sighted(_second_set), "Go to the widest disagreement that is not settled, then to the next"),
        Command("Keep Mine", "1", "numeric-1-box-outline", partial(second.decide, choice="mine"), _disputed,
                "Settle the selected points on your places, and go on"),
        Command("Take Theirs", "2", "numeric-2-box-outline", partial(second.decide, choice="theirs"),
                _disputed, "Settle the selected points on the second annotator's places, and go on"),
        Command("Take the Mean", "3", "numeric-3-box-outline", partial(second.decide, choice="mean"),
                _disputed, "Settle the selected points halfway between the two, and go on"),
    ),
    ("Anchors/Options", "switches"): (
        _switch("Others Follow", "O", "magnet", "follow",
                "Points that you have not touched move with the 3D face"),
        _switch("Even Curves", "U", "vector-bezier", "curves",
                "Shape a built-in scheme's jaw, brows, lip and hairline by handles, evenly spaced"),
        _switch("Show Mesh", "M", "web", "mesh", "Draw the 3D face that fits the anchors"),
        _switch("Show Lines", "L", "vector-polyline", "lines", "Join the points of each feature"),
        _switch("Show Numbers", "N", "numeric", "labels", "Number the points in their scheme's order"),
        _switch("Show Loupe", "Z", "magnify-scan", "loupe", "Magnify the point in hand"),
        _switch("Edit Beside the Fit", "", "pencil-outline", "in_fit",
                "Show and edit the anchors on the Fit workspace's photo"),
    ),
}
"""By menu and group."""
# fmt: on
