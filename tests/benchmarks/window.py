"""The window's speed and memory: python -m tests.benchmarks.window [SCENE ...]. Needs Linux and a display."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from rich import print
from rich.table import Table

from symgui.io.samples import sample_portrait
from tests.clips import write_clip

SCENES = {
    "start": 5,
    "big_folder": 3,
    "next_photo": 3,
    "drag": 3,
    "watching": 3,
    "fitting": 3,
    "mirror": 3,
    "memory": 1,
    "big_project": 1,
}
"""With how often each is repeated."""
ROWS = {
    "usable": ("Start to a usable window", "s", "1.5"),
    "built": ("Start to every panel built", "s", ""),
    "folder": ("A folder of 5,000 photos, to the first on show", "s", "2"),
    "folder memory": ("Memory with it open", "MB", "600"),
    "next": ("Next photo, 12 megapixels", "ms", "150"),
    "jump": ("A jump to a photo that was not read ahead", "ms", ""),
    "drag ibug-68": ("Dragging one of 68 anchors, the mesh following", "updates/s", "30"),
    "drag time ibug-68": ("Processor time an update", "ms", ""),
    "drag webmorph-189": ("Dragging one of 189", "updates/s", "30"),
    "drag time webmorph-189": ("Processor time an update", "ms", ""),
    "accepted": ("The sample's fit: accepted steps", "", ""),
    "comparison": ("Of those, painted in the comparison", "", "all"),
    "viewer": ("Of those, painted in the 3D viewer", "", "all"),
    "played": ("Playing them at the default pace", "s", "about 4"),
    "ratio": ("Time to the result, divided by the time with nothing drawn", "times", "1.5"),
    "stop": ("Stop", "ms", "200"),
    "refit": ("Live refit, from a stage 4 weight to the new result", "s", ""),
    "mirror": ("The live mirror, on a 720p video at 30 frames a second", "frames/s", "20"),
    "mirror time": ("Processor time a frame, for decoding, following and drawing", "ms", ""),
    "following": ("Of that, following the face", "ms", ""),
    "stall: load": ("Longest stall: opening a photo", "ms", "50"),
    "stall: fit": ("Longest stall: two fits and their playback", "ms", "50"),
    "stall: save": ("Longest stall: Save As", "ms", "50"),
    "stall: export": ("Longest stall: exporting a GLB", "ms", "50"),
    "memory": ("Memory with one photo fitted", "MB", "600"),
    "own": ("Of that, not shared libraries", "MB", ""),
    "memory 10": ("After 10 more fits", "MB", ""),
    "memory 100": ("After 100 more fits", "MB", "no growth"),
    "peak": ("The most at any time", "MB", ""),
    "open": ("Opening a project of 5,000 fitted photos", "s", ""),
    "stall: project": ("Its longest stall", "ms", "50"),
    "size": ("Its file", "MB", ""),
    "autosave": ("Saving one edit to it", "ms", ""),
    "edit": ("Moving an anchor among 100,000 photos", "ms", ""),
}


def make_photos(folder):
    """Enlargements of the sample portrait, with noise so that they take as long to decode as real photos."""
    with Image.open(sample_portrait()) as image:
        portrait = image.convert("RGB")

    def save(path, box, size):
        enlarged = portrait.resize(size, Image.Resampling.BICUBIC, box)
        Image.blend(enlarged, Image.effect_noise(size, 60).convert("RGB"), 0.06).save(path, quality=92)

    save(folder / "face.jpg", (110, 10, 340, 240), (1350, 1350))
    save(folder / "large.jpg", (0, 0, 512, 384), (4000, 3000))
    pixels, sways = np.asarray(portrait)[..., ::-1], np.sin(np.linspace(0, 2 * np.pi, 60, endpoint=False))
    moves = (
        cv2.getRotationMatrix2D((225, 120), 10 * sway, 2.5) + np.array([(0, 0, 415 + 60 * sway), (0, 0, 240)])
        for sway in sways
    )
    write_clip(folder / "visitor.mp4", [cv2.warpAffine(pixels, move, (1280, 720)) for move in moves], rate=30)
    for name, source, count in (("many", "face.jpg", 5000), ("large", "large.jpg", 7)):
        (folder / name).mkdir()
        for i in range(count):
            (folder / name / f"{i}.jpg").hardlink_to(folder / source)


def play(scene, folder):
    with tempfile.TemporaryDirectory() as home:
        fresh = {"NUMBA_CACHE_DIR": home} if scene == "first_fit" else {}
        environment = {**os.environ, **fresh, "SYMGUI_HOME": home, "STARTED": str(time.time())}
        command = [sys.executable, "-m", "tests.benchmarks.window_scenes", scene, str(folder)]
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def main(scenes):
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        make_photos(Path(scratch))
        for scene in scenes:
            for _ in range(SCENES[scene]):
                for name, value in play(scene, scratch).items():
                    figures.setdefault(name, []).append(value)
    table = Table("The window at 1366 x 768", "Median", "Range", "Target")
    for name, (title, unit, target) in ROWS.items():
        if values := [value * (1000 if unit == "ms" else 1) for value in figures.get(name, [])]:
            spread = f"{min(values):.3g} to {max(values):.3g}" if values[1:] else ""
            table.add_row(title, f"{statistics.median(values):.3g} {unit}", spread, target)
    print(table)


if __name__ == "__main__":
    main(sys.argv[1:] or SCENES)
