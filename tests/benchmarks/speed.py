"""The speed table: python -m tests.benchmarks.speed [solver] [sizes] [commands] [batches] [window]

With no names it runs them all. Run it on an idle machine. Each cell is a median, with the range over repeats.
`eos-py`, from the `bench` extra, is the one optional peer.
"""

import argparse
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from rich import print
from rich.table import Table

import symgui
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import list_photos
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from tests.benchmarks import solver_peers
from tests.benchmarks.accuracy import DATA, detected

SYMGUI = [sys.executable, "-c", "from symgui.cli.main import main; main()"]


def spread(values, unit="", digits=2):
    return f"{np.median(values):.{digits}f}{unit} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def london(count):
    return list_photos(DATA / "london" / "neutral")[2::7][:count]


def request_for(path):
    photo = symgui.read_photo(path)
    return FitRequest.of(symgui.load_model(), photo, detected(photo))


def enlarged(request, side, crop=False):
    """The same face in a square photo of `side` pixels; with `crop`, the face fills it."""
    points, (width, _) = anchor_points(request.inputs.anchors), request.photo.size
    span = int(1.3 * np.ptp(points, axis=0).max()) if crop else width
    left, top = (points.mean(axis=0) - span / 2).astype(int) if crop else (0, 0)
    pixels = cv2.resize(request.photo.pixels[top : top + span, left : left + span], (side, side))
    anchors = anchors_from_points(request.inputs.anchors, (points - (left, top)) * side / span, "detected")
    return FitRequest.of(request.model, symgui.Photo(pixels), anchors)


def process(*arguments, one_core=False, environment=None):
    """The command's seconds, and the peak megabytes of its largest process."""
    # A small parent does the measuring: a child forked from this large one would inherit its peak.
    watcher = (
        "import os, resource, subprocess, sys, time\n"
        + ("os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})\n" if one_core else "")
        + "started = time.perf_counter()\n"
        + "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
        + "used = resource.getrusage(resource.RUSAGE_CHILDREN)\n"
        + "print(time.perf_counter() - started, used.ru_maxrss / 1024)"
    )
    command = [sys.executable, "-c", watcher, *SYMGUI, *map(str, arguments)]
    printed = subprocess.check_output(command, env=os.environ | (environment or {}))
    return tuple(map(float, printed.split()))


def solver(scratch):
    requests = [request_for(path) for path in london(10)]
    fit(requests[0])
    times = [fit(enlarged(request, 1732, crop=True)).seconds for request in requests]
    yield "Five stages, a 3 megapixel face, warm", spread(times, " s"), "at most 1 s"
    pairs = np.array([solver_peers.beside_product(request) for request in requests])
    note = f"; {1000 * np.median(pairs[:, 0]):.1f} ms"
    yield "A stage 4 iteration / J'J product", spread(pairs[:, 0] / pairs[:, 1]) + note, "at most 3"
    pairs = np.array(
        [solver_peers.beside_scipy(solver_peers.frozen_stage_four(request)) for request in requests[:5]]
    )
    yield "scipy's stage 4 solve / ours", spread(pairs[:, 1] / pairs[:, 0], digits=1), "at least 5"
    if importlib.util.find_spec("eos"):
        eos = solver_peers.Eos(DATA / "models" / "surrey")
        ours, theirs, our_miss, their_miss = np.array(
            [eos.beside(request) for request in requests * 2][10:]
        ).T
        note = f"; {1000 * np.median(ours):.1f} ms"
        note += f"; miss {our_miss.mean():.1f} px against {their_miss.mean():.1f}"
        yield "eos's landmark fit / ours", spread(theirs / ours, digits=1) + note, "at least 5"


def sizes(scratch):
    requests, ratios = [request_for(path) for path in london(5)], []
    fit(requests[0])
    for request in requests:
        large = enlarged(request, 6930)
        ratios.append(fit(large).seconds / fit(request).seconds)
    yield "Stages, 48 megapixels / 1350 px", spread(ratios), "at most 1.2"
    cv2.imwrite(str(scratch / "large.jpg"), large.photo.pixels[..., ::-1])
    took, memory = process("fit", scratch / "large.jpg", "--out", scratch / "large")
    yield "symgui fit, 48 megapixels", f"{memory:.0f} MB, {took:.1f} s", "under 1 GB"


def commands(scratch):
    yield "symgui --help", spread([process("--help")[0] for _ in range(7)], " s"), "0.2 s"
    photos = [shutil.copy(path, scratch) for path in london(5)]
    took, memory = np.array([process("fit", photo, "--out", scratch / "one") for photo in photos]).T
    yield "symgui fit, one 1350 px photo", spread(took, " s") + f"; {memory.max():.0f} MB", "3 s"
    fresh = {"NUMBA_CACHE_DIR": str(scratch / "no-cache")}
    took = process("fit", photos[0], "--out", scratch / "one", environment=fresh)[0]
    yield "The very first fit, compiling", f"{took:.1f} s", "15 s"


def folder_of(count, folder):
    folder.mkdir()
    photos = list_photos(DATA / "london" / "neutral")
    for number in range(count):
        (folder / f"{number}.jpg").symlink_to(photos[number % len(photos)].resolve())
    return folder


def batches(scratch):
    hundred, thousand = folder_of(100, scratch / "100"), folder_of(1000, scratch / "1000")
    alone, _ = process("fit", hundred, "--out", scratch / "alone", "--jobs", 1, one_core=True)
    paired, memory = process("fit", hundred, "--out", scratch / "paired", "--jobs", 2)
    same = all(
        json.loads(path.read_text())["parameters"]
        == json.loads((scratch / "paired" / path.parent.name / path.name).read_text())["parameters"]
        for path in (scratch / "alone").glob("*/fit.json")
    )
    figure = f"{alone / paired:.2f}; {paired / 100:.2f} s a photo; {'same' if same else 'DIFFERENT'} results"
    yield "100 photos, two jobs / one on one core", figure, "at least 1.8"
    took, peak = process("fit", thousand, "--out", scratch / "many", "--jobs", 2)
    yield (
        "1,000 photos / 100",
        f"time {took / paired:.1f}; memory {peak:.0f} MB / {memory:.0f} MB",
        "10; flat",
    )


def main():
    parts = {work.__name__: work for work in (solver, sizes, commands, batches)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join([*parts, "window"]))
    chosen = parser.parse_args().parts or [*parts, "window"]
    table, started = Table("Work", "Measured", "Target"), time.perf_counter()
    for name in filter(parts.__contains__, chosen):
        with tempfile.TemporaryDirectory() as scratch:
            for row in parts[name](Path(scratch)):
                table.add_row(*row)
    table.caption = f"{os.cpu_count()} cores, {time.perf_counter() - started:.0f} s"
    print(table)
    if "window" in chosen:
        subprocess.run([sys.executable, "-m", "tests.benchmarks.window"], check=True)


if __name__ == "__main__":
    main()
