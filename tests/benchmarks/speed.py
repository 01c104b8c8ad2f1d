"""What a user waits for: xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.speed [PART ...]

The parts are stages, minimum, command, batch, first_fit, films, no_face, table and timeline. With none named
it runs them all, in under three minutes. Run it on an idle Linux machine, since most times are by the clock.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from compileall import compile_dir
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs
from rich.console import Console
from rich.table import Table

import symgui
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.mesh.vectors import degrees_between
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.runtime.threads import core_count
from symgui.solver.levenberg_marquardt import Stop
from symgui.training.london import TEST_PEOPLE
from tests.benchmarks import files, window
from tests.benchmarks.accuracy import DATA, detected
from tests.shape_score import shape_distance

REFERENCE_SECONDS = 6.4e-3
"""Of one 9,000 x 230 float32 J'J, on the machine that the times are scaled to."""
FACELESS = ("landmarks/openface/no_face.jpg", "images/exif/Portrait_1.jpg", "images/heic/arrow.heic")
# A small parent does the measuring: a child forked from this large one would inherit its peak.
_WATCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
"""


class Row(NamedTuple):
    title: str
    values: list[float]
    unit: str
    """Seconds and frames a second are scaled."""
    target: str
    note: str = ""


def product_seconds(rows=9000, columns=230):
    matrix = np.random.default_rng(0).normal(size=(rows, columns)).astype(np.float32)
    with one_core():
        return float(np.median([clocked(np.matmul, matrix.T, matrix)[0] for _ in range(75)]))


def clocked(work, *arguments):
    started = time.perf_counter()
    value = work(*arguments)
    return time.perf_counter() - started, value


def held_out(count):
    """By turns: London's test people, and odd-numbered portraits and everyday photos."""
    london = [DATA / f"london/neutral/{name}_03.jpg" for name in TEST_PEOPLE]
    others = (sorted(DATA.glob(f"{name}/*.jpg"))[1::6] for name in ("portraits", "everyday"))
    return [path for turn in zip(london, *others, strict=False) for path in turn][:count]


def copies(count, folder):
    """With no landmark file beside them, so that each face has to be found."""
    folder.mkdir(exist_ok=True)
    return [Path(shutil.copy(path, folder)) for path in held_out(count)]


def request_for(path, model=None):
    photo = symgui.read_photo(path)
    return FitRequest.of(model or symgui.load_model(), photo, detected(photo))


def process(*arguments):
    """The command's seconds by the clock and of the processor, and its largest process's peak megabytes."""
    plain = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    command = [sys.executable, "-c", _WATCHER, sys.executable, "-m", "symgui", *map(str, arguments)]
    return [*map(float, subprocess.check_output(command, env=plain).split())]


def timed_command(title, runs, target, photos=1):
    clock, processor, peak = np.transpose(runs)
    note = f"processor {np.median(processor) / photos:.2f} s; peak {peak.max():.0f} MB"
    return Row(title, clock / photos, "s", target, note)


def stages(scratch):
    requests = [request_for(path) for path in held_out(30)]
    fit(requests[0])
    results = [fit(request) for request in requests]
    yield Row("Five stages, warm", [result.seconds for result in results], "s", "0.3", "30 photos")
    cut = np.array([[Stop.ITERATIONS in stage.stop for stage in result.stages] for result in results])
    note = "by stage: " + ", ".join(f"{share:.0%}" for share in cut.mean(axis=0))
    yield Row("Stages cut short by their limit", [100 * cut.mean()], "%", "10", note)


def _moves(path):
    """With no tolerance, only the limit or the lack of any step downhill ends a stage."""
    request = request_for(path)
    recipe = request.inputs.recipe
    for index, stage in enumerate(recipe.stages):
        recipe = recipe.with_stage(
            index, structs.replace(stage, iterations=5 * stage.iterations, tolerance=0)
        )
    ends = [fit(each).parameters for each in (request, request.with_inputs(recipe=recipe))]
    shapes = (Scene(request.model, end).vertices for end in ends)
    return shape_distance(request.model, *shapes), degrees_between(*(end.light.direction for end in ends))


def minimum(scratch):
    """Nothing is timed, so every core may work."""
    with ProcessPoolExecutor(core_count(), get_context("spawn")) as pool:
        moves = [*pool.map(_moves, held_out(30))]
    for (what, unit, target), values in zip(
        (("shape", "mm", 0.1), ("light", "degrees", 0.5)), np.transpose(moves), strict=True
    ):
        note = f"mean {values.mean():.2f}; {np.sum(values < target)} of {len(values)} are within the target"
        yield Row(f"Five times the iterations move the {what}", values, unit, str(target), note)


def command(scratch):
    photos = copies(7, scratch / "photos")
    runs = [process("fit", photo, "--out", scratch / "out") for photo in photos][1:]
    yield timed_command("symgui fit on one photo", runs, "1.6")


def batch(scratch):
    copies(20, scratch / "photos")
    runs = [
        process("fit", scratch / "photos", "--out", scratch / out) for out in ("first", "second", "first")
    ]
    assert len([*scratch.glob("second/*/fit.json")]) == 20
    yield timed_command("Each photo of a batch of 20", runs[:2], "0.35", 20)
    yield timed_command("The same batch again, all skipped", runs[2:], "", 20)


def first_fit(scratch):
    shutil.copy(held_out(1)[0], scratch / "face.jpg")
    runs = [window.play("first_fit", scratch) for _ in range(3)]
    note = f"peak {max(run['first peak'] for run in runs):.0f} MB"
    yield Row("The very first fit in the window", [run["first fit"] for run in runs], "s", "5", note)


def films(scratch):
    photos = copies(3, scratch / "photos")
    for kind, name, target in (("A turntable", "turntable.gif", "4"), ("The story", "story.webp", "6")):
        runs = [process("export", photo, "--out", scratch / photo.stem / name) for photo in photos]
        yield timed_command(f"{kind}, the whole command", runs, target)


def no_face(scratch):
    photos = [symgui.read_photo(DATA / name) for name in FACELESS]
    detect_largest_face(photos[0])
    used = time.process_time()
    seconds, faces = zip(*(clocked(detect_largest_face, photo) for photo in 2 * photos), strict=True)
    assert not any(faces)
    note = f"processor {(time.process_time() - used) / len(faces):.2f} s; 1 to 12 megapixels"
    yield Row("Finding that there is no face", seconds, "s", "0.5", note)


def table(scratch):
    rows = [*files.table_rows(scratch)]
    for count, target in (("3,000", ""), ("30,000", "10; 600 MB")):
        seconds, peaks = zip(*(row[1:] for row in rows if f" {count} " in row[0]), strict=True)
        note = f"processor time; peak {max(int(peak.split()[0]) for peak in peaks)} MB"
        yield Row(f"Converting a CSV of {count} faces", seconds, "s", target, note)


def timeline(scratch):
    shutil.copy(held_out(1)[0], scratch / "face.jpg")
    layers = window.play("timeline", scratch)
    slowest = min(layers, key=layers.get)
    note = f"slowest of {len(layers)}: {slowest}, {layers[slowest][1]:.0f} ms of processor a frame"
    yield Row("Dragging the timeline, by layer", [rate for rate, _ in layers.values()], "/s", "30", note)


def spread(values, unit):
    digits = 2 if unit in ("s", "mm", "degrees") else 0
    ends = f" ({min(values):.{digits}f} to {max(values):.{digits}f})" if len(values) > 1 else ""
    return f"{np.median(values):.{digits}f} {unit}{ends}"


def main():
    parts = (stages, minimum, command, batch, first_fit, films, no_face, table, timeline)
    parts = {part.__name__: part for part in parts}
    shown, started = Table("Work", "Measured", "J'J, ms", "Scaled", "Target", ""), time.perf_counter()
    # As pip does, but `start.py` does not. Without it, every process would compile numpy, scipy and numba.
    for folder in (Path(symgui.__file__).parent, sysconfig.get_path("purelib")):
        compile_dir(folder, quiet=2)
    for part in [parts[name] for name in sys.argv[1:] or parts]:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["SYMGUI_HOME"] = str(Path(scratch, "home"))
            before, rows = product_seconds(), [*part(Path(scratch))]
        product = (before + product_seconds()) / 2
        for title, values, unit, target, note in rows:
            scale = (REFERENCE_SECONDS / product) ** {"s": 1, "/s": -1}.get(unit, 0)
            figures = spread(values, unit), f"{1000 * product:.1f}", spread(np.multiply(values, scale), unit)
            shown.add_row(title, *figures, target, note)
    shown.caption = (
        f"Medians, with ranges. {core_count()} cores, {time.perf_counter() - started:.0f} s in all"
    )
    Console(width=190).print(shown)


if __name__ == "__main__":
    main()
