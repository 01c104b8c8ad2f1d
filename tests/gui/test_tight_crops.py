"""A photo that ends inside the face, as Yale B's do."""

import numpy as np
import pytest

from symgui.gui.panels.comparison.panel import ComparisonPanel
from symgui.gui.present.chapters.story import StoryChapter
from symgui.gui.present.subject import Subject
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from tests.gui.panels import show
from tests.gui.work import hurry


@pytest.fixture
def cropped(session, settle):
    hurry(session)
    session.importer.open_pixels(
        Photo(read_photo(sample_portrait()).pixels[85:165, 190:260].copy()), fit=True
    )
    settle(session)
    return session


def test_the_comparison_fills_its_views_with_the_photo(qtbot, cropped, settle):
    view = show(qtbot, ComparisonPanel(cropped)).views.photo
    settle(cropped)
    shown = np.multiply(cropped.photo.size, view.projection.zoom) / (view.width(), view.height())
    assert 0.85 < shown.max() <= 1


def test_the_story_keeps_the_whole_face_in_sight(qtbot, cropped):
    model, result = cropped.model, cropped.face.result
    story = StoryChapter(cropped)
    qtbot.addWidget(story)
    story.open(Subject(cropped.face_ref, cropped.display.head, result))
    face = Scene(model, result.parameters).pixels[model.face_mask]
    assert (face > cropped.photo.size).any()
    on_stage = story.on_photo.portrait.projection((500, 400)).to_widget(face)
    assert (on_stage > -1).all() and (on_stage < (501, 401)).all()
