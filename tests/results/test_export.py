import base64
import csv
import dataclasses
import hashlib
import html
import io
import json
import os
import re
import struct

import cv2
import numpy as np
import pytest
import trimesh
from PIL import Image, ImageSequence
from PIL.ExifTags import IFD, Base

from symgui import contact_sheet, fit_photo
from symgui.errors import Cancelled, InputError
from symgui.io.export.glb import glb_bytes
from symgui.io.export.kinds import KINDS, export_targets
from symgui.io.export.stl import stl_bytes
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.solid import closed_solid
from symgui.model.morphable import Expressions
from symgui.presentation import films
from symgui.results.film_file import film_bytes
from tests.faces_on_file import blank_photo

NAME = "=1+2 <img src=x onerror='a'> & é.jpg" if os.name == "posix" else "=1+2 'a' & é.jpg"
SERIAL = "SERIAL-4711"


@pytest.fixture(scope="module")
def face(tmp_path_factory):
    """Fitted to a wide photo that is stored on its side, with a place and a serial number in its EXIF."""
    path, exif = tmp_path_factory.mktemp("photos") / NAME, Image.Exif()
    exif.update({Base.Orientation: 6, IFD.GPSInfo: {1: "N", 2: (51.0, 30.0, 0.0)}})
    exif[IFD.Exif] = {Base.BodySerialNumber: SERIAL}
    with Image.open(sample_portrait()) as portrait:
        upright = portrait.resize((800, 800 * portrait.height // portrait.width)).crop((0, 0, 700, 420))
    upright.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif, quality=95)
    return fit_photo(path)


@pytest.fixture(scope="module")
def folder(face, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    face.save(folder)
    face.export(folder, *KINDS.keys() - {"obj", "glb", "turntable", "story"})
    return folder


@pytest.fixture
def few_frames(monkeypatch):
    monkeypatch.setattr(films, "FRAME_MILLISECONDS", 1500)


def glb_parts(content):
    length = struct.unpack_from("<I", content, 12)[0]
    return json.loads(content[20 : 20 + length]), content[28 + length :]


def test_the_mesh_lands_on_the_original_photo(face, folder):
    fit = json.loads((folder / "fit.json").read_text("utf-8"))
    mesh = trimesh.load_mesh(folder / "mesh.obj", process=False)
    on_mesh = np.array(fit["landmarks_3d"])
    for point in on_mesh[::8]:
        nearest = trimesh.triangles.closest_point(mesh.triangles, np.tile(point, (len(mesh.faces), 1)))
        assert np.linalg.norm(nearest - point, axis=1).min() < 0.01
    seen = np.column_stack([on_mesh, np.ones(68)]) @ np.array(fit["camera"]).T
    np.testing.assert_allclose(seen[:, :2] / seen[:, 2:], fit["landmarks"], atol=0.01)
    assert np.linalg.norm(anchor_points(face.result.anchors) - fit["landmarks"], axis=1).mean() < 4


def test_every_mesh_has_the_fits_shape_and_dark_pupils_where_they_belong(face, folder):
    sites = face.model.anchor_points(["left_pupil", "left_cheekbone_3"]).of(face.vertices)
    for suffix, unit in (("obj", 1), ("glb", 1000), ("ply", 1)):
        mesh = next(iter(trimesh.load_scene(folder / f"mesh.{suffix}", process=False).geometry.values()))
        np.testing.assert_allclose(unit * mesh.triangles, face.vertices[face.model.triangles], atol=1e-3)
        colours = (
            (mesh.visual if suffix == "ply" else mesh.visual.to_color()).vertex_colors[:, :3].astype(int)
        )
        pupil, cheek = (
            colours[np.linalg.norm(unit * mesh.vertices - site, axis=1).argmin()] for site in sites
        )
        assert pupil.sum() < 0.6 * cheek.sum() and cheek[0] > cheek[2] + 15, suffix


def test_the_glbs_morph_targets_are_the_models_expressions(face, folder):
    document, chunk = glb_parts((folder / "mesh.glb").read_bytes())

    def values(view, kind):
        view = document["bufferViews"][view["bufferView"]]
        return np.frombuffer(chunk, kind, view["byteLength"] // 4, view["byteOffset"])

    mesh, accessors = document["meshes"][0], document["accessors"]
    primitive, blink = mesh["primitives"][0], mesh["extras"]["targetNames"].index("blink")
    target = accessors[primitive["targets"][blink]["POSITION"]]
    offsets = np.zeros((target["count"], 3))
    offsets[values(target["sparse"]["indices"], "<u4")] = values(target["sparse"]["values"], "<f4").reshape(
        -1, 3
    )
    corners = values(accessors[primitive["indices"]], "<u4")
    expected = face.model.expressions.basis[face.model.triangles.ravel(), :, blink]
    np.testing.assert_allclose(1000 * offsets[corners], expected, atol=0.01)
    assert document["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] == 0


def test_a_model_without_expressions_gets_no_empty_lists(face):
    none = Expressions((), face.model.expressions.basis[..., :0], np.zeros(0))
    content = glb_bytes(
        dataclasses.replace(face.model, expressions=none), face.vertices, face.scene.normals, b"1"
    )
    assert "targets" not in glb_parts(content)[0]["meshes"][0]["primitives"][0]
    assert struct.unpack_from("<I", content, 8)[0] == len(content)


def test_the_stl_is_closed_and_stands_on_the_ground(face, folder):
    head = trimesh.load_mesh(folder / "mesh.stl")
    assert head.is_watertight and head.is_winding_consistent
    skull, hair = sorted(part.volume for part in head.split(repair=False))[-2:]
    assert 2e6 < skull < hair < 10e6
    assert head.bounds[0, 2] == 0
    top = face.hair.on(face.vertices)[:, 1].max()
    assert top > face.vertices[:, 1].max()
    assert head.extents[2] == pytest.approx(top - face.vertices[:, 1].min() + 3, abs=0.01)


def test_a_face_without_a_head_prints_as_a_relief():
    vertices = np.array([[-9, -9, 0], [9, -9, 0], [9, 9, 0], [-9, 9, 0], [0, 0, 6]], float)
    content = stl_bytes(closed_solid(vertices, np.array([[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]])))
    relief = trimesh.load_mesh(io.BytesIO(content), "stl")
    assert relief.is_watertight
    assert relief.volume == pytest.approx(18 * 18 * (3 + 6 / 3))


def test_layers_lie_on_the_photo(face, folder):
    region = face.assessment.reconstruction[..., 3]
    assert np.array_equal(Image.open(folder / "mask.png"), region)
    pictures = {
        name: np.asarray(Image.open(folder / f"{name}.png")) for name in ("albedo", "shading", "normal")
    }
    assert all(np.array_equal(picture[..., 3], region) for picture in pictures.values())
    spots = dict(zip(IBUG68, map(tuple, face.assessment.landmarks.astype(int)[:, ::-1]), strict=True))
    assert pictures["normal"][spots["nose_bridge_2"]][2] > 220
    inside = np.asarray(Image.open(folder / "visibility.png")) > 127
    assert not inside[region == 0].any() and inside.sum() > 0.7 * (region > 0).sum()
    assert np.corrcoef(pictures["albedo"][inside, 1], face.photo.pixels[inside, 1])[0, 1] > 0.6


def test_depth_is_in_millimetres_from_the_camera(face, folder, tmp_path):
    face.export(tmp_path / "depth.tiff")
    millimetres = np.asarray(Image.open(tmp_path / "depth.tiff"))
    x, y = face.assessment.landmarks[30].astype(int)
    expected = face.parameters.camera.matrix[2] @ (*face.assessment.landmarks_3d[30], 1)
    assert millimetres[y, x] == pytest.approx(expected, abs=1)
    png = Image.open(folder / "depth.png")
    near, far, levels = float(png.text["near_mm"]), float(png.text["far_mm"]), np.asarray(png, float)
    np.testing.assert_allclose(
        (far - (levels - 1) * (far - near) / 65534) * (levels > 0), millimetres, atol=0.01
    )


def test_the_relit_photo_is_brighter_on_the_lamps_side(face, tmp_path):
    inside = face.assessment.reconstruction[..., 3] > 0
    right = inside & (np.arange(inside.shape[1]) > face.assessment.landmarks[30, 0])
    for azimuth in (-60, 60):
        pixels = np.asarray(Image.open(*face.export(tmp_path / "relit.png", light=(azimuth, 0))))
        assert np.sign(azimuth) * (pixels[right].mean() - pixels[inside & ~right].mean()) > 15
        assert np.array_equal(pixels[:, -20:], face.photo.pixels[:, -20:])


def test_nothing_gives_away_the_place_the_camera_or_the_folder(face, folder):
    assert SERIAL.encode() in face.photo_path.read_bytes()
    page = (folder / "report.html").read_text("utf-8")
    embedded = [base64.b64decode(text) for text in re.findall(r'base64,([^"]+)', page)]
    assert len(embedded) == 8
    for content in (*embedded, *(path.read_bytes() for path in folder.iterdir())):
        for secret in (SERIAL, "Exif\0", "eXIf\0", face.photo_path.parent.name):
            assert secret.encode() not in content


def test_the_report_stands_alone_and_keeps_the_name_as_text(face, folder):
    page = (folder / "report.html").read_text("utf-8")
    assert f"<h1>{html.escape(NAME)}</h1>" in page and "<img src=x" not in page
    assert all(address.startswith("data:") for address in re.findall(r'(?:src|href)="([^"]*)', page))
    assert f"{face.assessment.l1:.1f}" in page


@pytest.mark.parametrize(("name", "count"), [("turntable.gif", 4), ("story.webp", 14), ("turntable.mp4", 4)])
def test_animations_move(face, tmp_path, few_frames, name, count):
    (path,) = face.export(tmp_path / name)
    if path.suffix == ".mp4":
        video = cv2.VideoCapture(str(path))
        frames = [video.read()[1] for _ in range(count)]
        video.release()
    else:
        with Image.open(path) as film:
            frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)]
    assert len(frames) >= count - 1
    assert cv2.absdiff(frames[0], frames[1]).mean() > 3


def test_a_slow_fade_arrives_in_a_webp():
    def frame_at(seconds):
        frame = np.full((64, 64, 3), round(80 + 40 * seconds), np.uint8)
        frame[:8] = 255 * (round(1000 * seconds / films.FRAME_MILLISECONDS) % 2)
        return frame

    film = films.Film(2, frame_at)
    with Image.open(io.BytesIO(film_bytes(film, ".webp", lambda _: None))) as written:
        written.seek(written.n_frames - 1)
        last = np.asarray(written.convert("RGB"))
    assert cv2.absdiff(last, frame_at(film.times[-1]))[24:].max() < 10


def test_a_cancelled_or_failed_export_leaves_the_folder_as_it_was(face, tmp_path):
    (tmp_path / "mesh.ply").write_text("earlier")
    shares = []

    def stop_midway(title, share):
        shares.append(share)
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        face.export(tmp_path, "ply", "turntable", replace=True, on_progress=stop_midway)
    assert shares == sorted(shares) and shares[-1] < 0.6
    (tmp_path / "texture.png").mkdir()
    with pytest.raises(InputError, match=r"texture\.png: cannot be written"):
        face.export(tmp_path, "ply", "obj", replace=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mesh.ply", "texture.png"]
    assert (tmp_path / "mesh.ply").read_text() == "earlier"


def test_the_photo_is_never_overwritten(face):
    with pytest.raises(InputError, match="is an input"):
        face.export(face.photo_path, "relit")


def test_an_obj_finds_its_own_material_under_any_name(face, tmp_path):
    written = face.export(tmp_path / "Zoë #2.obj")
    assert [path.name for path in written] == ["Zoë #2.obj", "Zoë__2.mtl", "Zoë__2-texture.png"]
    assert trimesh.load_mesh(written[0]).visual.material.image.size == face.texture.shape[:2]


@pytest.mark.parametrize(
    ("name", "kinds", "cause"),
    [
        ("a.png", [], "choose a kind: relit"),
        ("a.png", ["glb"], "must end in .glb"),
        ("a", ["x"], "no export called"),
    ],
)
def test_an_unclear_request_is_refused(tmp_path, name, kinds, cause):
    with pytest.raises(InputError, match=cause):
        export_targets(tmp_path / name, kinds)


def test_a_contact_sheet_lists_failures_and_keeps_names_as_text(face, tmp_path):
    contact_sheet([blank_photo(tmp_path / "blank.png"), face.photo_path], tmp_path / "sheet.html")
    failed, fitted = csv.DictReader((tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines())
    assert (failed["status"], "no face" in failed["remark"]) == ("failed", True)
    assert (fitted["photo"], float(fitted["l1"])) == (f"'{NAME}", pytest.approx(face.assessment.l1, abs=0.01))
    page = (tmp_path / "sheet.html").read_text("utf-8")
    assert html.escape(NAME) in page and "<img src=x" not in page
    assert str(tmp_path) not in page + failed["remark"]


def test_the_head_for_phones_holds_the_whole_head_and_may_fetch_nothing(face, folder):
    page = (folder / "webhead.html").read_text("utf-8")
    content, script = re.findall(r"<script[^>]*>(.*?)</script>", page, re.S)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    assert (
        f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'" in page
    )
    assert "://" not in page and face.name not in page
    skin, hair = (
        np.frombuffer(base64.b64decode(part["vertices"]), "<f4").reshape(-1, 19)[:, :3][
            np.frombuffer(base64.b64decode(part["triangles"]), "<u4")
        ]
        for part in json.loads(content)["parts"]
    )
    assert skin == pytest.approx(face.bust.vertices[face.model.triangles.ravel()])
    assert hair == pytest.approx(face.hair.on(face.bust.vertices)[face.hair.triangles.ravel()])


def test_a_page_is_a_report_unless_its_name_says_otherwise(tmp_path):
    kinds = [export_targets(tmp_path / name).popitem()[1] for name in ("webcam.html", "ann-webhead.html")]
    assert kinds == ["report", "webhead"]
