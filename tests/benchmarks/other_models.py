"""Other tools' models: agreement with their makers' tables, fit quality, and speed at Basel's size.

python -m tests.benchmarks.other_models [eos] [tables] [london] [scan] [size]

Needs the real data (SYMGUI_DATA), and for "eos" and "scan" the `bench` extra.
Nothing is left in the user's folders.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table
from trimesh.remesh import subdivide

from symgui.analysis.shape_score import scan_error
from symgui.api.fitter import fit_photo
from symgui.io.models.formats import read_raw
from symgui.io.models.raw import RawModel
from symgui.landmarks.schemes import IBUG68
from symgui.model.pca import Pca
from symgui.model_import.complete import complete
from symgui.model_store.library import load_model
from symgui.training.london import read_people
from tests.benchmarks.accuracy import DATA, held_out_model
from tests.benchmarks.known_heads import SURREY, fitted_by_eos, real_scan
from tests.benchmarks.shape_accuracy import fitted
from tests.model_files import write_basel_mat

BASEL_VERTICES, BASEL_COMPONENTS = 53_490, 199


def scratch():
    return Path(os.environ["SYMGUI_HOME"])


@cache
def raw_models():
    with tarfile.open(DATA / "models" / "ict-facekit.tar.xz") as archive:
        archive.extractall(scratch(), filter="data")
    return {"Surrey": read_raw(SURREY), "ICT": read_raw(scratch() / "FaceXModel")}


def against_eos():
    import eos

    theirs, ours = eos.morphablemodel.load_model(str(SURREY)).get_shape_model(), load_model(SURREY).shape
    draws = [np.zeros(ours.count), *np.random.default_rng(0).standard_normal((20, ours.count))]
    gaps = [np.abs(theirs.draw_sample(draw.tolist()) - ours.sample(draw).ravel()).max() for draw in draws]
    yield "Surrey against eos-py: mean; 20 samples", f"{gaps[0]:.0e} mm; {max(gaps):.0e} mm", "equal"

    modes, smile = eos.morphablemodel, load_model(SURREY).expressions.basis[..., 3].ravel()
    for kind, expressions in (("blend shapes", [modes.Blendshape("smile", smile)]), ("PCA", theirs)):
        path = scratch() / "version-4.bin"
        modes.save_model(modes.MorphableModel(theirs, expressions, theirs, {"31": 114}), str(path))
        raw = read_raw(path)
        wanted = smile.reshape(-1, 3, 1) if kind == "blend shapes" else ours.basis
        gap = max(np.abs(raw.expressions.basis - wanted).max(), np.abs(raw.albedo.basis - ours.basis).max())
        assert path.read_bytes()[0] == 4 and raw.anchors == {"nose_tip": 114}
        yield f"Version 4 as eos-py writes it, with {kind}", f"{gap:.0e} mm", "equal"


def against_tables():
    for name, raw in raw_models().items():
        model = complete(replace(raw, anchors={}), load_model(), name)
        names = [anchor for anchor in IBUG68[27:] if anchor in raw.anchors]
        tabled = model.shape.mean[[raw.anchors[anchor] for anchor in names]]
        gap = np.linalg.norm(model.anchor_points(names).of(model.shape.mean) - tabled, axis=1).mean()
        yield f"{name}, tables withheld: {len(names)} eye, nose, mouth anchors", f"{gap:.2f} mm", "3 mm"
        if name == "Surrey":
            table = np.loadtxt(SURREY.with_name("sfm_reference_symmetry.txt")) - 1
            yield "Surrey: mirror rows that agree", f"{np.sum(model.mirror[:845] == table)} of 845", "99%"


def on_london():
    """Albedo and anchors come from a built-in model that has not seen these people."""
    people = [person for person in read_people(DATA / "london") if person.held_out]
    template = load_model(held_out_model())
    for name, raw in raw_models().items():
        model = complete(raw, template, name)
        errors = [fit_photo(person.photo, model=model).assessment.l1 for person in people]
        yield f"{name}: L1 on {len(people)} held-out London people", f"{np.mean(errors):.1f}", "14"


def on_the_scan():
    surrey, (scan, photos) = load_model(SURREY), real_scan()
    errors = [scan_error(scan, surrey, fitted(surrey, photo).vertices) for photo in photos]
    yield "Surrey on the scan: mean; worst view", f"{np.mean(errors):.2f} mm; {max(errors):.2f} mm", "1.63 mm"
    yield "  its mean face, by the same scorer", f"{scan_error(scan, surrey, surrey.shape.mean):.2f} mm", ""
    errors = [scan_error(scan, surrey, fitted_by_eos(photo)) for photo in photos]
    yield "  eos, from the same anchors, by the same scorer", f"{np.mean(errors):.2f} mm", ""


def write_basel_sized(path):
    """Surrey subdivided twice and trimmed at the back, with faint smooth components to fill the bases."""
    surrey = load_model(SURREY)
    parts = (
        surrey.shape.mean[..., None],
        surrey.shape.basis,
        surrey.albedo.mean[..., None],
        surrey.albedo.basis,
    )
    values, triangles = np.concatenate(parts, axis=2), read_raw(SURREY).triangles
    for _ in range(2):
        flat, triangles = subdivide(values.reshape(len(values), -1), triangles)
        values = flat.reshape(len(flat), 3, -1).astype(np.float32)
    kept = np.argsort(-values[:, 2, 0])[:BASEL_VERTICES]
    numbers = np.full(len(values), -1)
    numbers[kept] = np.arange(len(kept))
    values, triangles = values[kept], numbers[triangles][(numbers[triangles] >= 0).all(axis=1)]
    random = np.random.default_rng(0)

    def filled(block, strength):
        extra = BASEL_COMPONENTS + 1 - block.shape[2]
        waves = np.sin(
            values[..., 0] @ random.normal(0, 0.08, (3, 3 * extra)) + random.uniform(0, 7, 3 * extra)
        )
        basis = np.concatenate(
            [block[..., 1:], strength * waves.reshape(-1, 3, extra)], axis=2, dtype=np.float32
        )
        return Pca(block[..., 0], basis)

    shape, albedo = np.split(values, [1 + surrey.shape.count], axis=2)
    return write_basel_mat(path, RawModel("", "", filled(shape, 0.05), triangles, filled(albedo, 0.001)))


def at_basels_size():
    path = write_basel_sized(scratch() / "01_MorphableModel.mat")
    command = [sys.executable, "-m", "tests.benchmarks.other_models", "--child", path]
    first, later = (json.loads(subprocess.check_output(command)) for _ in range(2))
    yield "Basel's size: first import", f"{first['load']:.1f} s", "60 s"
    yield "Basel's size: a later load, in a new process", f"{later['load']:.2f} s", "1 s"
    ratio = f"{later['fit']:.2f} s / {later['built-in']:.2f} s = {later['fit'] / later['built-in']:.2f}"
    yield "Basel's size: a fit / the built-in model's", ratio, "2"
    yield "Basel's size: the first fit after loading", f"{later['first fit']:.2f} s", ""
    yield (
        "Basel's size: peak memory, importing; later",
        f"{first['peak']:.2f} GB; {later['peak']:.2f} GB",
        "2 GB",
    )


def time_in_this_process(path):
    started = time.perf_counter()
    models = {"fit": load_model(path), "built-in": load_model()}
    figures, seconds = {"load": time.perf_counter() - started}, {"built-in": [], "fit": []}
    for person in read_people(DATA / "london")[:6]:
        for name in seconds:
            seconds[name].append(fit_photo(person.photo, model=models[name]).result.seconds)
    figures |= {name: np.median(values[1:]) for name, values in seconds.items()}
    # The usual ru_maxrss would inherit the parent's peak.
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line)
    print(json.dumps(figures | {"first fit": seconds["fit"][0], "peak": int(peak.split()[1]) / 1e6}))


def main(chosen):
    parts = {
        "eos": against_eos,
        "tables": against_tables,
        "london": on_london,
        "scan": on_the_scan,
        "size": at_basels_size,
    }
    table = Table("Measure", "Result", "Target")
    with tempfile.TemporaryDirectory() as home:
        os.environ["SYMGUI_HOME"] = home
        for name in chosen or parts:
            for row in parts[name]():
                table.add_row(*row)
    Console(width=120).print(table)


if __name__ == "__main__":
    time_in_this_process(sys.argv[2]) if sys.argv[1:2] == ["--child"] else main(sys.argv[1:])
