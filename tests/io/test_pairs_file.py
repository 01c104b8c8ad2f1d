import dataclasses

import pytest

from symgui.errors import InputError
from symgui.io.pairs_file import read_pairs, write_pairs
from symgui.model.pairs import Pairs, spread_pairs


@pytest.fixture
def pairs(model):
    spread = spread_pairs(model, 3)
    # The last partner is set by hand.
    return Pairs(spread.left, (*spread.right[:2], spread.right[2] + 1), (1.0, 0.125, 3.5))


@pytest.fixture
def path(tmp_path, pairs, model):
    write_pairs(tmp_path / "a.csv", pairs, model)
    return tmp_path / "a.csv"


def test_pairs_survive_a_file_and_a_spreadsheet(path, pairs, model):
    assert read_pairs(path, model) == pairs
    saved = path.read_text("utf-8-sig").upper().replace(",", ";").replace(".", ",")
    path.write_text(f"\ufeffCheeks;;\n;;\n{saved};;\n", "utf-8")
    assert read_pairs(path, model) == pairs


def test_reworded_headings_keep_their_meaning(path, pairs, model):
    text = path.read_text("utf-8").replace("mesh-", "Mesh ")
    path.write_text(text.replace("left,right", "Right vertex,Left vertex"), "utf-8")
    assert read_pairs(path, model) == Pairs(pairs.right, pairs.left, pairs.weights)


def test_rows_without_their_first_vertex_are_not_taken_for_a_title(path, model):
    write_pairs(path, Pairs(), model)
    path.write_text(path.read_text("utf-8") + ",2,1", "utf-8")
    with pytest.raises(InputError, match="line 3"):
        read_pairs(path, model)


def test_no_pairs_is_a_set_too(path, model):
    write_pairs(path, Pairs(), model)
    assert read_pairs(path, model) == Pairs()


def test_pairs_go_with_a_mesh_not_with_a_model_file(path, pairs, model):
    assert read_pairs(path, dataclasses.replace(model, name="rebuilt", digest="other")) == pairs
    with pytest.raises(InputError, match=f"mesh of {model.name}, not that of other"):
        read_pairs(path, dataclasses.replace(model, name="other", triangles=model.triangles[:-1]))


def test_typed_pairs_must_be_mirror_partners(path, pairs, model):
    path.write_text(f"{pairs.right[0]} {pairs.left[0]}\n")
    assert read_pairs(path, model) == Pairs(pairs.left[:1], pairs.right[:1], (1.0,))
    path.write_text(f"{pairs.left[0]} {pairs.right[1]}\n")
    with pytest.raises(InputError, match="names no mesh"):
        read_pairs(path, model)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,9999999,1", "no vertex 9999999"),
        ("1,-2,1", "not a whole number"),
        ("4,4,1", "itself"),
        ("1,2,nan", "not a number"),
        ("1,2,-1", "weight is -1"),
        ("1,2,0,5", "more numbers"),
        ("1,2,1\n1,3,1", "more than one pair"),
    ],
)
def test_faults_are_named(path, model, row, cause):
    path.write_text(path.read_text("utf-8") + row, "utf-8")
    with pytest.raises(InputError, match=f"a.csv: .*{cause}"):
        read_pairs(path, model)
