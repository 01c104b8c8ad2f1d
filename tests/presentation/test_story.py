import dataclasses
import re

import numpy as np
import pytest

from symgui.api.fitter import fit_photo
from symgui.io.samples import sample_portrait
from symgui.presentation.story import Story, blend
from symgui.render.scene import Scene


@pytest.fixture(scope="module")
def face():
    return fit_photo(sample_portrait())


def test_each_stage_ends_on_its_real_result_with_plain_words(face):
    story = Story(face.result)
    ends = [story.at(start - 0.01) for start in (*story.starts[1:], story.duration)]
    assert [end.parameters for end in ends] == [stage.parameters for stage in face.result.stages]
    assert [end.skin for end in ends] == [0, 0, 1, 1, 1]
    assert len({end.caption for end in ends}) == 5
    assert all(re.fullmatch(r"[A-Za-z ,.]+", end.title + end.caption) for end in ends)


def test_the_head_never_jumps(face):
    story = Story(face.result)
    moments = (story.at(seconds) for seconds in np.arange(-0.1, story.duration + 0.1, 0.1))
    chosen = np.flatnonzero(face.model.face_mask)[::50]
    places = np.array([Scene(face.model, moment.parameters).pixels[chosen] for moment in moments])
    steps = np.linalg.norm(np.diff(places, axis=0), axis=2).mean(axis=1)
    assert 0 < steps.max() < 0.12 * steps.sum()


def test_a_fit_that_was_stopped_at_once_still_has_a_story(face):
    story = Story(dataclasses.replace(face.result, stages=(), history=()))
    assert story.at(story.duration).parameters is face.parameters


def test_a_light_turns_the_short_way_round(face):
    first, second = (
        face.parameters.with_blocks({"light_direction": (azimuth, 0)}) for azimuth in (170, -170)
    )
    assert blend(first, second, 0.5).light.direction[2] == pytest.approx(-1)
