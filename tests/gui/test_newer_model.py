import shutil
from pathlib import Path

import pytest

from symgui.fitting.recipes import RECIPES
from symgui.io.samples import sample_portrait


@pytest.fixture
def released(window, session, settle, tmp_path):
    """The session, on a project that version 0.1.0 stored."""
    assert not window.newer_model.isVisible()
    shutil.copy(sample_portrait(), tmp_path)
    project = shutil.copy(Path(__file__).parents[1] / "cli/released/portrait.symgui", tmp_path)
    session.importer.open([Path(project)])
    settle(session)
    return session


def only_face(session):
    (entry,) = session.document.photos.values()
    return entry.faces[0]


def test_an_earlier_project_opens_on_its_own_model_and_can_stay_there(window, released):
    assert window.newer_model.isVisible() and not released.messages
    window.newer_model.decline.click()
    assert not window.newer_model.isVisible()
    assert only_face(released).result.model_digest == released.models.required().digest


def test_refitting_keeps_pairs_and_own_points_and_can_be_undone(window, released, settle, model):
    before = released.document
    window.newer_model.accept.click()
    settle(released)
    result = only_face(released).result
    assert not window.newer_model.isVisible()
    assert (result.model_digest, result.inputs.recipe) == (model.digest, RECIPES["default"])
    assert (result.inputs.pairs, result.inputs.own_points) == (before.pairs, before.own_points)
    released.store.undo_stack.undo()
    settle(released)
    assert (released.models.required().digest, released.document.recipe) == (
        before.model.digest,
        before.recipe,
    )
