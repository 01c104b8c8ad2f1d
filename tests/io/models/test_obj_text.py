import pytest
from PIL import Image

from symgui.errors import InputError
from symgui.io.models.mesh_file import read_mesh

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"


def textured(folder, library, encoding):
    Image.new("RGB", (2, 2), "red").save(folder / "skin.png")
    (folder / library).write_text("map_Kd skin.png")
    (folder / "a.obj").write_text(
        f"# © 2007\nmtllib {library}\ng Würfel\n{TRIANGLE}", encoding, newline="\r\n"
    )
    return folder / "a.obj"


@pytest.mark.parametrize(("library", "encoding"), [("Zoë.mtl", "utf-8-sig"), ("a.mtl", "cp1252")])
def test_comments_and_group_names_may_be_in_any_encoding(tmp_path, library, encoding):
    assert read_mesh(textured(tmp_path, library, encoding)).colours.tolist() == [[1, 0, 0]] * 3


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_name_that_cannot_be_decoded_does_not_drop_the_colours_in_silence(tmp_path, encoding):
    with pytest.raises(InputError, match=r"a\.obj.*not UTF-8"):
        read_mesh(textured(tmp_path, "Zoë.mtl", encoding))
