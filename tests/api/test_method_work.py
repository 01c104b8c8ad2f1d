import numpy as np
import pytest

import symgui
from symgui import InputError, Pairs, Recipe, Stage
from symgui.fitting.recipes import RECIPES
from symgui.fitting.setup import first_visibility
from symgui.io.samples import sample_portrait
from tests.rendered import rendered_face


@pytest.fixture(scope="module")
def face():
    return symgui.fit_photo(sample_portrait())


def test_resuming_with_no_change_repeats_the_fit(face):
    light = face.after("Light")
    assert len(light.result.stages) == 3 and light.assessment.l1 > face.assessment.l1
    assert light.resume("All").parameters.to_plain() == face.parameters.to_plain()


def test_all_that_steers_a_fit_is_saved_and_repeated(face, tmp_path):
    mask = np.zeros(face.photo.pixels.shape[:2], bool)
    mask[110:150, 190:220] = True
    steered = symgui.fit_photo(
        sample_portrait(), start=face.parameters, pairs=Pairs(), exclude=mask, last_stage="Light",
        locks={"light_direction": (20, 5), ("albedo", 1): 2, "expression": 0},
    )  # fmt: skip
    assert steered.result.history[0].parameters.identity.shape is face.parameters.identity.shape
    assert [*steered.parameters.light.angles, steered.parameters.identity.albedo[1]] == [20, 5, 2]
    assert steered.assessment.albedo_asymmetry == steered.result.stages[-1].albedo_asymmetry > 0
    assert steered.resume(0, last_stage=2).parameters.to_plain() == steered.parameters.to_plain()
    steered.save(tmp_path)
    again = symgui.fit_photo(sample_portrait(), like=tmp_path / "fit.json")
    assert again.parameters.to_plain() == steered.parameters.to_plain()

    seen = first_visibility(face.model, face.photo, steered.result.inputs, False)
    seen = seen.over((slice(90, 170), slice(170, 240)))
    assert seen[22:58, 22:48].max() < 0.05
    assert min(seen[:18].min(), seen[62:].min(), seen[:, :18].min(), seen[:, 52:].min()) > 0.95


def test_a_head_of_several_photos_resumes_as_one(model):
    photos = [rendered_face(model, 1, angles=(yaw, 0, 0)).photo for yaw in (-20, 20)]
    second = symgui.fit_together(photos, recipe=symgui.edit_recipe("default", iterations=2))[1]
    start = second.after("Light").parameters.with_blocks({"shape": np.full(model.shape.count, 0.1)})
    one, other = second.resume("All", start=start, last_stage="All").head.results
    assert list(one.parameters.identity.shape) == list(other.parameters.identity.shape)
    assert one.parameters.camera.angles[0] < 0 < other.parameters.camera.angles[0]


def test_residuals_and_covariance_are_those_of_the_stage(face):
    costs = {term: values @ values for term, values in face.residuals("Shape").items()}
    assert sum(costs.values()) == pytest.approx(face.result.stages[1].cost, rel=0.05)
    assert face.residuals("Regions", "nose").keys() == face.result.recipe.stages[4].active_weights.keys()
    spread = face.covariance("All").of("light_direction")
    assert spread.shape == (2, 2) and (np.linalg.eigvalsh(spread) > 0).all()


def test_the_float_images_agree_with_the_reconstruction_and_the_camera(face):
    drawn, parameters = face.assessment.reconstruction, face.parameters
    inside = (drawn[..., 3] > 0) & ~np.isnan(depth := face.image("depth"))
    linear = face.image("reflectance") * face.image("shading") + face.image("highlight")
    for colours in (parameters.colour.apply(linear[inside]), face.image("colour")[inside]):
        assert np.abs(255 * colours.clip(0, 1) - drawn[inside, :3]).mean() < 1
    assert np.abs(face.image("photo_albedo") - face.image("albedo"))[inside].mean() < 0.08
    x, y = face.assessment.landmarks[30].astype(int)
    assert depth[y, x] == pytest.approx(
        parameters.camera.matrix[2] @ [*face.assessment.landmarks_3d[30], 1], abs=2
    )
    assert face.image("normals")[y, x, 2] > 0.8 and np.isnan(depth[0, 0])


def test_a_recipe_is_edited_only_where_it_is_named_and_comes_back_from_its_file(tmp_path):
    default = RECIPES["default"]
    assert symgui.edit_recipe(default) == default
    edited = symgui.edit_recipe("default", "light", weights={"symmetry": np.float32(2)}, iterations=3)
    assert [a == b for a, b in zip(edited.stages, default.stages, strict=True)].count(False) == 1
    assert edited.stages[2].weights == {**default.stages[2].weights, "symmetry": 2}
    symgui.save_recipe(edited, tmp_path / "a.toml")
    assert symgui.load_recipe(tmp_path / "a.toml") == edited
    with pytest.raises(InputError, match="is there already"):
        symgui.save_recipe(default, tmp_path / "a.toml")


def built(**settings):
    return Recipe(
        name="mine", stages=(Stage(**{"name": "One", "free": ("scale",), "weights": {}, **settings}),)
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (
            {"recipe": built(weights={"anchor": 1})},
            "mine: stage 1: weights: 'anchor' is unknown; did you mean",
        ),
        ({"recipe": built(free=("nose",))}, "'nose' is unknown"),
        ({"locks": {"lamp": 1}}, "no block is called 'lamp'"),
        ({"locks": {"rotation": (1, 2)}}, "rotation has 3 values"),
        ({"locks": {"specular": 5}}, "from 0 to 1"),
        ({"pairs": Pairs((1, 2), (3,))}, "of one length"),
        ({"exclude": np.zeros((10, 10), bool)}, "must be a bool array"),
        ({"last_stage": 5}, "there is no stage 5"),
    ],
)
def test_a_bad_setting_is_named(face, settings, cause):
    with pytest.raises(InputError, match=cause):
        symgui.fit_photo(face.photo, face.result.anchors, **settings)


def test_what_a_script_gets_prints_briefly(face):
    result = face.result
    parts = (face, result, face.parameters, face.assessment, face.model, face.photo, result.inputs.pairs)
    assert max(len(repr(part)) for part in (*parts, result.stages[3])) < 400
