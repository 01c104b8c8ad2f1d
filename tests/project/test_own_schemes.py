from dataclasses import replace
from pathlib import Path

import numpy as np

from symgui.annotation.anchor_checks import swap_sides
from symgui.annotation.places import own_vertices, place_of_vertex
from symgui.io.project import records
from symgui.landmarks.anchors import Anchor
from symgui.landmarks.scheme import Curve, Scheme
from symgui.landmarks.specimen import Specimen
from symgui.model.pca import Pca
from symgui.project.change import Reversal, compare
from symgui.project.document import Document, Entry
from symgui.project.own_schemes import tied_to, with_own_scheme


def test_a_place_gives_its_vertex_back_on_a_larger_and_shifted_face(model):
    vertices = np.random.default_rng(0).choice(np.flatnonzero(model.face_mask & (model.parts == 0)), 60)
    places = {str(vertex): place_of_vertex(model, vertex) for vertex in vertices}
    assert all(name == str(vertex) for name, vertex in own_vertices(model, places).items())
    other = replace(model, shape=Pca(1.05 * model.shape.mean + np.float32(40), model.shape.basis))
    mean, found = model.shape.mean, own_vertices(other, places)
    assert max(np.linalg.norm(mean[int(name)] - mean[vertex]) for name, vertex in found.items()) < 3


def test_a_scheme_and_a_specimen_are_stored(model):
    places = {"a": place_of_vertex(model, 5), "b": place_of_vertex(model, 900)}
    scheme = Scheme(
        "Mine", ("a", "chin", "b"), {"a": "b", "b": "a"}, (("a", "b"),), {"a": "A mole"}, places,
        (Curve("rim", ("a", "chin", "b"), closed=True),),
    )  # fmt: skip
    document = records.unpack_settings(records.pack_settings(with_own_scheme(Document(), scheme, model)))
    assert (document.scheme_in_use, document.own_points) == (scheme, {"a": 5, "b": 900})
    entry = Entry(specimen=Specimen("F-12", ("left-handed",), 0.21, "mm"))
    assert records.unpack_entry(records.pack_entry(entry), "", None) == entry
    face = {"a": Anchor(1, 1), "b": Anchor(2, 2)}
    assert swap_sides(face, face, scheme.partner) == {"a": Anchor(2, 2), "b": Anchor(1, 1)}


def test_an_earlier_projects_own_points_get_places_and_keep_their_vertices(model):
    stored = Document(scheme="Mine", own_schemes={"Mine": ("chin", "mole")}, own_points={"mole": 77})
    document = records.unpack_settings(records.pack_settings(stored))
    assert document.scheme_names == ("chin", "mole") and document.has_picks
    tied = tied_to(document, model)
    assert tied.own_points == {"mole": 77} and list(tied.scheme_in_use.places) == ["mole"]
    assert not tied.has_picks and tied_to(tied, model) == tied


def test_setting_a_scale_can_be_undone():
    before = Document().with_photos([Path("a.jpg")])
    after = before.with_specimens({Path("a.jpg"): Specimen(scale=0.5)})
    assert after != before and Reversal.of(before, after, compare(before, after)).apply(after) == before
