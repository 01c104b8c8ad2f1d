"""Building the model that ships with symgui. docs/built-in-model.md describes each step."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.folders import cache_folder
from symgui.io.models.native import read_model, write_model
from symgui.io.overwrite import check_targets
from symgui.io.photo.file import read_photo
from symgui.landmarks.schemes import ALL_NAMES
from symgui.model.morphable import MorphableModel
from symgui.model.pca import Pca, combine
from symgui.model_store.library import import_template
from symgui.runtime.one_core import one_core
from symgui.training.calibration.albedo import albedo_components, whole_albedos
from symgui.training.calibration.front_view import posed
from symgui.training.calibration.landmarks import LandmarkPlacer
from symgui.training.calibration.marks import average_marks, photo_marks
from symgui.training.calibration.mean_shape import calibrate_mean
from symgui.training.calibration.population import calibrate_population
from symgui.training.calibration.sampling import sample_photo
from symgui.training.calibration.zones import edge_curves, find_zones
from symgui.training.head.bodies import adults, ages
from symgui.training.head.expressions import build_expressions
from symgui.training.head.makehuman import MakeHuman, fetch_wheel
from symgui.training.head.mesh import HeadMesh, build_mesh
from symgui.training.head.scans import carry_over, read_scans
from symgui.training.head.variation import build_factors, made_whole, on_skin
from symgui.training.london import Person, read_people

SHAPE_COMPONENTS = 120
ALBEDO_COMPONENTS = 100
FEWEST_PEOPLE = 10
SCANS = "models/ict-facekit.tar.xz"

_SOURCE = (
    "ICT-FaceKit's shapes (USC Institute for Creative Technologies) on MakeHuman's head, "
    "calibrated on {count} people of the Face Research Lab London Set "
    "(DeBruine and Jones 2017, doi:10.6084/m9.figshare.5047666.v5)"
)
_LICENCE = "CC BY 4.0 (London Set); ICT-FaceKit is MIT; MakeHuman's assets are CC0"


@one_core()
def build_built_in_model(
    data: Path,
    out: Path,
    leave_out: Collection[str] = (),
    on_progress: Callable[[str, float], None] | None = None,
    cache: Path | None = None,
    replace: bool = False,
) -> MorphableModel:
    """Write the model to `out` and return it. It learns nothing from those in `leave_out`, such as "001".

    `data` holds `london/` and `SCANS`. Nothing is drawn at random, so a machine always builds the same
    file. MakeHuman's assets are downloaded to `cache` if they are not there yet.
    """
    check_targets([out], replace)
    report = on_progress or (lambda step, fraction: None)
    people = _chosen(read_people(data / "london"), leave_out, data / "london")
    report("Reading MakeHuman's head", 0.0)
    human = MakeHuman(fetch_wheel(cache or cache_folder()))
    body, body_offsets = adults(human)
    mesh = build_mesh(human, body)
    report("Carrying over the scans", 0.05)
    start, modes = carry_over(mesh, import_template(), read_scans(data / SCANS))
    groups = build_factors(human, mesh, body_offsets, modes)

    report("Calibrating the shape", 0.2)
    marks, placer = [photo_marks(person) for person in people], LandmarkPlacer(mesh)
    mean = calibrate_mean(
        mesh, placer, start, np.concatenate(list(groups.values()), axis=2), average_marks(marks)
    )
    population = calibrate_population(mesh, mean, groups, marks)
    zones = find_zones(mesh, mean)

    shapes = mesh.refine(mean.controls[..., None] + combine(population.factors, population.coefficients.T))
    samples = []
    for index, person in enumerate(people):
        report("Sampling the photos", 0.4 + 0.35 * index / len(people))
        camera, photo = posed(mean.view.camera, population.poses[index]), read_photo(person.photo).pixels
        samples.append(sample_photo(mesh, mean.landmarks, shapes[..., index], camera, photo, marks[index]))

    report("Finding the components", 0.75)
    # The London people are young adults, so they have no say in how far age reaches.
    factors = np.dstack(
        [
            combine(population.factors, np.linalg.cholesky(population.covariance)),
            made_whole(mesh, on_skin(mesh, ages(human)[mesh.kept])),
        ]
    )
    model = MorphableModel(
        name="built-in",
        digest="",
        source=_SOURCE.format(count=len(people)),
        licence=_LICENCE,
        shape=Pca(mean.view.vertices.astype(np.float32), _shape_components(mesh, factors, zones.importance)),
        albedo=albedo_components(mesh, zones, whole_albedos(mesh, zones, samples), ALBEDO_COMPONENTS),
        expressions=build_expressions(human, mesh, mean.controls),
        triangles=mesh.triangles,
        uvs=mesh.uvs,
        mirror=mesh.mirror,
        parts=mesh.parts,
        face_mask=zones.face_mask,
        regions=zones.regions,
        anchor_names=ALL_NAMES,
        anchors=mean.landmarks.points,
        edge_curves=edge_curves(mesh, placer, mean),
    )
    check_targets([out], replace)
    write_model(out, model, mesh.refinement)
    report("Done", 1.0)
    return read_model(out)


def _chosen(people: Sequence[Person], leave_out: Collection[str], folder: Path) -> list[Person]:
    if unknown := sorted(set(leave_out) - {person.name for person in people}):
        raise InputError(f"{folder}: has nobody named {', '.join(unknown)} to leave out")
    kept = [person for person in people if person.name not in leave_out]
    if len(kept) < FEWEST_PEOPLE:
        raise InputError(
            f"{folder}: leaves {len(kept)} people to learn from; at least {FEWEST_PEOPLE} are needed"
        )
    return kept


def _shape_components(mesh: HeadMesh, factors: Array, importance: Array) -> Array:
    """(V, 3, K): the principal components of `factors`, with each vertex weighed by its importance."""
    weighted = factors * np.sqrt(abs(mesh.refinement).T @ importance)[:, None, None].astype(np.float32)
    flat = weighted.reshape(-1, weighted.shape[2])
    directions = np.linalg.eigh((flat.T @ flat).astype(float))[1][:, ::-1][:, :SHAPE_COMPONENTS]
    return mesh.refine(combine(factors, directions))
