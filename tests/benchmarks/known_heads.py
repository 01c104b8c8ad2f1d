"""Heads whose shape is known, each as a `Scan` and its photos, three to a set: turned right, ahead and left.

Bare meshes get a skin that was recovered from a test person's photo, and are rendered like the scan.
"""

import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pi_heif
import trimesh
from trimesh.remesh import subdivide_loop

import symgui
from symgui.analysis.shape_score import SCORED_ANCHORS, Scan
from symgui.io.models.formats import read_raw
from symgui.io.models.raw import RawModel
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.model.pca import Pca
from symgui.model_import.complete import complete
from symgui.model_store.library import import_template
from symgui.render.camera import Camera
from symgui.render.colour import DISPLAY_GAMMA, ColourTransform
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.picture import render
from symgui.training.head.quads import triangulate
from symgui.training.head.scans import read_scans
from symgui.training.london import TEST_PEOPLE
from symgui.training.profiles.labels import DEVELOPMENT_PEOPLE
from tests.benchmarks.accuracy import DATA, detected
from tests.shape_score import read_scan

SURREY = DATA / "models" / "surrey" / "sfm_shape_3448.bin"
YAWS, LIGHTS = (-30, 0, 30), ((0, 15), (-50, 10), (65, 20))
EYE_SPAN = 90.0


def real_scan():
    truth = json.loads((DATA / "scan" / "truth.json").read_text())
    scan = read_scan(DATA / "scan")
    return scan, [symgui.read_photo(DATA / "scan" / truth["views"][i]["image"]) for i in _latin_square()]


def _latin_square():
    """Of nine views in the order of their yaw, then their light: sets that have each yaw and each light."""
    return [3 * turn + (first + turn) % 3 for first in range(3) for turn in range(3)]


def older_man():
    mesh = trimesh.load_mesh(DATA / "depth" / "older-man.obj")
    mesh.update_faces(mesh.triangles_center[:, 1] > mesh.bounds[1, 1] - 290)
    mesh = max(mesh.split(only_watertight=False, repair=False), key=lambda piece: piece.area)
    vertices, triangles = trimesh.remesh.subdivide(mesh.vertices, mesh.faces)
    return _photographed(vertices, triangles, "036", range(3))


def surrey_head(seed):
    raw = read_raw(SURREY)
    vertices = raw.shape.sample(np.random.default_rng(seed).normal(size=raw.shape.count))
    return _photographed(*subdivide_loop(vertices, raw.triangles, 1), TEST_PEOPLE[seed], [seed])


def ict_heads(count):
    """For development only, since the built-in model has learnt from their statistics."""
    raw, donors = read_scans(DATA / "models" / "ict-facekit.tar.xz"), sorted(DEVELOPMENT_PEOPLE)
    pieces = TriangleMesh(raw.shape.mean, raw.triangles).pieces
    kept, corners = np.unique(raw.triangles[pieces[raw.triangles[:, 0]] == pieces[0]], return_inverse=True)
    for seed in range(count):
        vertices = raw.shape.sample(np.random.default_rng(seed).normal(size=raw.shape.count))
        yield _photographed(vertices[kept], corners.reshape(-1, 3), donors[seed], [seed])


def _photographed(vertices, triangles, person, first_lights):
    template, donor = import_template(), symgui.read_photo(DATA / f"london/neutral/{person}_03.jpg")
    skin = symgui.fit_photo(donor, model=template).head.albedo
    painted = replace(template, albedo=Pca(skin.astype(np.float32), template.albedo.basis[..., :1].copy()))
    shape = Pca(vertices.astype(np.float32), np.zeros((len(vertices), 3, 1), np.float32))
    head = complete(RawModel("", "", shape, triangles.astype(np.int32)), painted, "head")
    landmarks = head.anchor_points(SCORED_ANCHORS).of(head.shape.mean)
    size = EYE_SPAN / np.linalg.norm(landmarks[3] - landmarks[0])
    middle, centre, photos = landmarks[:4].mean(axis=0) - (0, 30, 25), np.full(2, 512.0), []
    for first in first_lights:
        for turn, yaw in enumerate(YAWS):
            camera = Camera(np.array([yaw, 0.0, 0]), centre, 3.33 * size, 1 / 0.9, centre, (1024, 1024))
            camera = replace(camera, position=2 * centre - camera.project(middle[None])[0])
            truth = replace(
                Parameters.mean(head, camera),
                light=Light(
                    np.array(LIGHTS[(first + turn) % 3], float), np.full(3, 0.2), np.ones(3), shadows=True
                ),
                colour=ColourTransform(gamma=DISPLAY_GAMMA, albedo_gamma=DISPLAY_GAMMA),
            )
            picture = render(head, truth, whole_head=True)
            pixels = np.where(picture[..., 3:] > 0, picture[..., :3], np.uint8(82))
            photos.append(symgui.Photo(cv2.resize(pixels, (512, 512), interpolation=cv2.INTER_AREA)))
    return Scan(head.shape.mean * size, head.triangles, landmarks * size), photos


def phone_portrait():
    """One real photo, and the surface of the depth map that the phone put in it."""
    path = DATA / "depth" / "front.heic"
    photo, (stored,) = symgui.read_photo(path), pi_heif.open_heif(path).info["depth_images"]
    limits = stored.info["metadata"]
    levels = cv2.GaussianBlur(np.array(stored.to_pillow(), np.float32), (0, 0), 1)
    depth = 1000 / np.interp(levels, (0, 255), (limits["d_min"], limits["d_max"]))
    zoom = len(depth) / photo.size[1]
    rays = (np.moveaxis(np.indices(depth.shape)[::-1], 0, -1) + 0.5) / zoom - np.array(photo.size) / 2
    points = np.dstack([rays * (1, -1) / photo.focal, -np.ones_like(depth)]) * depth[..., None]
    x, y = (anchor_points(detected(photo), SCORED_ANCHORS) * zoom).astype(int).T
    landmarks, grid = points[y, x], np.arange(depth.size).reshape(depth.shape)
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1).reshape(-1, 4)
    size, vertices = EYE_SPAN / np.linalg.norm(landmarks[3] - landmarks[0]), points.reshape(-1, 3)
    near = (np.linalg.norm(vertices - landmarks[4], axis=1) * size < 110)[quads].all(axis=1)
    kept, corners = np.unique(triangulate(quads[near]), return_inverse=True)
    return Scan(
        (vertices[kept] - landmarks[4]) * size, corners.reshape(-1, 3), (landmarks - landmarks[4]) * size
    ), [photo]


def fitted_by_eos(photo):
    return eos_vertices(photo, detected(photo))


def eos_vertices(photo, anchors, weight=30.0):
    """`weight` is eos's lambda, at its own default."""
    eos, model, mapper, tables = _eos()
    points = anchor_points(anchors, IBUG68).tolist()
    landmarks = [eos.core.Landmark(str(number), point) for number, point in enumerate(points, start=1)]
    mesh, *_ = eos.fitting.fit_shape_and_pose(
        model, landmarks, mapper, *photo.size, *tables, lambda_identity=weight
    )
    return np.array(mesh.vertices)


@cache
def _eos():
    import eos

    def beside(name):
        return str(SURREY.with_name(name))

    plain = eos.morphablemodel.load_model(str(SURREY))
    expressions = eos.morphablemodel.load_blendshapes(beside("expression_blendshapes_3448.bin"))
    model = eos.morphablemodel.MorphableModel(
        plain.get_shape_model(), expressions, eos.morphablemodel.PcaModel()
    )
    tables = (
        eos.morphablemodel.load_edge_topology(beside("sfm_3448_edge_topology.json")),
        eos.fitting.ContourLandmarks.load(beside("ibug_to_sfm.txt")),
        eos.fitting.ModelContour.load(beside("sfm_model_contours.json")),
    )
    return eos, model, eos.core.LandmarkMapper(beside("ibug_to_sfm.txt")), tables
