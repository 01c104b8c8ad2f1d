import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from symgui import InputError, RenderedSet, Truth, fit_photo, read_truth, render_test_photos, true_errors
from symgui.analysis.shape_score import scan_distances, scan_error
from symgui.io.project.file import ProjectFile
from symgui.mesh.nearest import NearestSpots
from symgui.project.change import Reversal, compare
from symgui.project.document import Document
from symgui.render.scene import Scene
from symgui.truth.scans import read_scan
from tests import shape_score
from tests.rendered import rendered_face


def saved_askew(path, vertices, triangles):
    """In metres, on its side and far from the origin."""
    turned = Rotation.from_euler("xyz", (90, 35, 180), degrees=True).apply(vertices) / 1000 + (1, -2, 0.5)
    trimesh.Trimesh(turned, triangles, process=False).export(path)
    return path


def test_each_error_is_zero_at_the_truth_and_right_off_it(model, tmp_path):
    face = rendered_face(model, angles=(20, 0, 0), light=(40, 0))
    vertices = Scene(model, face.truth).vertices
    scan = saved_askew(tmp_path / "head.ply", vertices, model.triangles)
    truth = Truth("", (40, 0), (20, 0, 0), face.anchors, scan)
    assert true_errors(model, face.truth, truth) == pytest.approx(
        dict.fromkeys(("shape_mm", "light_degrees", "pose_degrees", "landmarks_percent"), 0), abs=0.01
    )
    off = face.truth.with_blocks({"light_direction": [47, 0], "rotation": [25, 0, 0]})
    errors = true_errors(model, off.with_blocks({"shape": 0 * off.identity.shape}), truth)
    assert (errors["light_degrees"], errors["pose_degrees"]) == pytest.approx((7, 5))
    assert errors["shape_mm"] > 0.6
    assert errors["landmarks_percent"] > 1
    assert true_errors(model, off, Truth("Ann")) == {}

    tip = model.anchor_points(["nose_tip"]).nearest_vertices()[0]
    longer = vertices + np.outer(np.linalg.norm(vertices - vertices[tip], axis=1) < 6, (0, 0, 3))
    distances = scan_distances(read_scan(scan), model, longer)
    assert distances[tip] == pytest.approx(3, abs=0.5)
    assert np.nanmedian(distances) < 0.2


def test_a_real_scan_scores_alike_in_any_frame_and_without_its_landmarks(model, data, tmp_path):
    marked = shape_score.read_scan(data / "scan")
    loose = marked.vertices[marked.triangles].reshape(-1, 3)  # As from an STL file.
    found = read_scan(saved_askew(tmp_path / "head.ply", loose, np.arange(len(loose)).reshape(-1, 3)))
    errors = [scan_error(scan, model, model.shape.mean) for scan in (marked, found)]
    assert errors[1] == pytest.approx(errors[0], rel=0.08)


def test_what_is_no_face_is_refused_as_a_scan(tmp_path):
    trimesh.creation.box().export(tmp_path / "box.ply")
    with pytest.raises(InputError, match=r"box\.ply: does not look like a face"):
        read_scan(tmp_path / "box.ply")


def test_nearest_spots_agree_with_trimesh():
    rng = np.random.default_rng(0)
    vertices, triangles, points = (
        rng.normal(size=(30, 3)),
        np.arange(30).reshape(-1, 3),
        rng.normal(size=(200, 3)),
    )
    expected = trimesh.proximity.closest_point_naive(trimesh.Trimesh(vertices, triangles), points)[0]
    assert NearestSpots(vertices, triangles).to(points).of(vertices) == pytest.approx(expected, abs=1e-5)


def test_the_truth_is_undone_and_saved_and_moves_with_its_project(model, tmp_path):
    old = tmp_path / "old"
    old.mkdir()
    for name in ("a.png", "head.ply"):
        (old / name).touch()
    before = Document().with_photos([old / "a.png"])
    truth = Truth("Ann", (40, 0), (20, 0, 0), rendered_face(model).anchors, old / "head.ply")
    after = before.with_truths({old / "a.png": truth})
    assert Reversal.of(before, after, compare(before, after)).apply(after) == before != after

    ProjectFile.create(old / "set.symgui", after).close()
    new = old.rename(tmp_path / "new")
    file = ProjectFile(new / "set.symgui")
    assert file.read().photos[new / "a.png"].truth == truth.overlaid(Truth(scan=new / "head.ply"))
    file.close()


def test_rendered_photos_come_with_a_truth_that_their_fits_are_near(model, tmp_path):
    wanted = RenderedSet(people=1, photos_each=2, yaw=(20, 20), azimuth=(-50, -40))
    photos = render_test_photos(tmp_path, wanted)
    truth = read_truth(photos)[photos[1]]
    errors = true_errors(model, fit_photo(photos[1]).parameters, truth)
    assert errors["shape_mm"] < scan_error(read_scan(truth.scan), model, model.shape.mean)
    assert max(errors["light_degrees"], errors["pose_degrees"]) < 6
    assert errors["landmarks_percent"] < 1.5

    before = photos[0].read_bytes()
    assert render_test_photos(tmp_path, wanted)[0].read_bytes() == before
    with pytest.raises(InputError, match="is there already"):
        render_test_photos(tmp_path, RenderedSet(people=1, seed=1))
