import pytest

from symgui.errors import InputError
from symgui.fitting.recipes import RECIPES
from symgui.io.recipe_file import load_recipe, write_recipe

TYPED = """
[[stages]]
name = "Pose"
free = ["rotation", "scale"]
iterations = 4
[stages.weights]
anchors = 2.5
"""


@pytest.mark.parametrize("name", RECIPES)
def test_shipped_recipes_survive_a_file(tmp_path, name):
    write_recipe(tmp_path / "a.toml", RECIPES[name])
    assert load_recipe(tmp_path / "a.toml") == load_recipe(name.upper()) == RECIPES[name]


def test_a_typed_recipe_may_have_any_case_and_line_end(tmp_path):
    for text in (TYPED, "\ufeff" + TYPED.upper().replace("POSE", "Pose").replace("\n", "\r")):
        (tmp_path / "mine.toml").write_bytes(text.encode())
        recipe = load_recipe(tmp_path / "mine.toml")
        (stage,) = recipe.stages
        assert (recipe.name, stage.free, stage.weights) == ("mine", ("rotation", "scale"), {"anchors": 2.5})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("anchors", "anchor", "stage 1: weights: 'anchor' is unknown; did you mean anchors"),
        ('"scale"', '"zoom"', "stage 1: free: 'zoom' is unknown"),
        ("iterations", "iters", "stage 1: 'iters' is unknown"),
        ("2.5", "nan", "weights.anchors is nan"),
        ("2.5", "inf", "weights.anchors is inf"),
        ("2.5", "-1", "weights.anchors is -1"),
        ("2.5", '"high"', "weights.anchors is 'high'"),
        ("2.5", "2,5", "anchors = 2,5.*decimal mark"),
        ("2.5", "2\nAnchors = 3", "anchors is given twice"),
        ("= 4", "= 4.5", "stage 1: .*iterations"),
        ("= 4", "= 4\nshape_fraction = 1.5", "shape_fraction is 1.5"),
        ('name = "Pose"', "", "stage 1: .*name"),
        ("[[stages]]", "[options]\nclipping = 3\n[[stages]]", "options.clipping"),
        (TYPED, "", "stages: there must be"),
    ],
)
def test_an_invalid_recipe_is_refused_naming_the_key(tmp_path, old, new, message):
    (tmp_path / "a.toml").write_text(TYPED.replace(old, new))
    with pytest.raises(InputError, match=f"a.toml: .*{message}"):
        load_recipe(tmp_path / "a.toml")


def test_an_unknown_name_lists_the_recipes():
    with pytest.raises(InputError, match=r"papr: .*default, paper"):
        load_recipe("papr")


@pytest.mark.parametrize(
    ("table", "robust"),
    [
        ("", {"texture_edges", "contour_edges"}),
        ("[options]\nrobust = true", {"texture_edges", "contour_edges", "anchors", "pixels"}),
        ("[losses]\nPixels = 'Cauchy'\nanchors = 'squared'", {"pixels"}),
    ],
)
def test_losses_are_named_or_come_from_the_released_option(tmp_path, table, robust):
    (path := tmp_path / "r.toml").write_text(f"{table}\n[[stages]]\nname = 'a'\nfree = []\nweights = {{}}")
    assert {term for term, loss in load_recipe(path).losses.items() if loss == "cauchy"} == robust
