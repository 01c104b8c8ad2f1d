"""A change of scheme, against what comes before and after it."""

from dataclasses import replace

from symgui.annotation.places import place_of_vertex
from symgui.gui.anchors.scheme_change import use_scheme
from symgui.gui.anchors.state import annotation_of
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import FIVE_POINT
from symgui.project.own_schemes import with_own_scheme


def test_a_scheme_that_is_undone_at_once_does_not_convert_the_face(opened, settle):
    before = opened.face.anchors
    use_scheme(annotation_of(opened), replace(opened.document, scheme="short"))
    opened.store.undo_stack.undo()
    settle(opened)
    assert opened.face.anchors == before and opened.store.undo_stack.canRedo()


def test_using_an_earlier_run_keeps_the_points_picked_since(fitted):
    earlier, model = fitted.face.result, fitted.model
    scheme = Scheme("Mine", (*FIVE_POINT, "mole"), places={"mole": place_of_vertex(model, 7)})
    fitted.edit("Change scheme", lambda document: with_own_scheme(document, scheme, model))
    fitted.kept_runs.adopt(earlier)
    assert fitted.document.own_points == {"mole": 7}
