import random
from contextlib import closing, suppress
from pathlib import Path

from symgui.errors import InputError
from symgui.io.project.file import ProjectFile
from symgui.io.project.records import pack
from symgui.landmarks.anchors import Anchor
from symgui.project.document import Document, Face

SAVED = Path(__file__).parents[1] / "gui" / "projects" / "format-1.symgui"


def contents(path):
    with closing(ProjectFile(path)) as file:
        document = file.read()
        faces = [face for entry in document.photos.values() for face in entry.faces if face.fit]
        return document.recipe, document.pairs, [(face.anchors, pack(face.result)) for face in faces]


def test_damage_gives_a_message_and_never_other_values(tmp_path):
    path, whole, rng = tmp_path / "p.symgui", SAVED.read_bytes(), random.Random(0)
    path.write_bytes(whole)
    recipe, pairs, faces = contents(path)
    refused = 0
    for _ in range(300):
        damaged = bytearray(whole)
        for _ in range(rng.choice([1, 4])):
            # Most of SQLite's own bookkeeping is at the start of its pages.
            place = rng.choice([rng.randrange(len(whole)), 4096 * rng.randrange(6) + rng.randrange(120)])
            damaged[place] = rng.randrange(256)
        path.write_bytes(damaged)
        refused += 1
        with suppress(InputError):
            assert contents(path) in ((recipe, pairs, faces), (recipe, pairs, []))
            refused -= 1
    assert refused > 50


def test_any_file_name_and_the_order_of_the_photos_survive_saves(tmp_path):
    paths = [tmp_path / name for name in ("z 顔.jpg", "it's 100%?.jpg", "\udcff.jpg", "a.jpg")]
    document = Document().with_photos(paths[:3])
    with closing(ProjectFile.create(tmp_path / "a #1?.symgui", document)) as file:
        document = document.without_photos(paths[:1]).with_photos([paths[3], paths[0]])
        document = document.with_faces(
            paths[2], [Face({"chin": Anchor(0.1, 1e-9, "followed", True)}), Face()]
        )
        file.save(document)
    with closing(ProjectFile(file.path)) as file:
        assert list(file.read().photos.items()) == list(document.photos.items())
