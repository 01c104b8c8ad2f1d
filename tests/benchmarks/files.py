"""Time and memory of opening photos, folders and landmark files, at a usual size and at ten times that.

python -m tests.benchmarks.files [photos] [folders] [landmarks] [tables]
"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from PIL import Image
from rich.console import Console
from rich.table import Table

from symgui.io.landmarks.formats import FORMATS
from symgui.io.landmarks.sheet import Sheet
from symgui.io.photo.file import list_photos, read_photo, read_thumbnail
from symgui.io.samples import sample_portrait
from symgui.linking.reading import read_all
from symgui.linking.writing import write_landmarks
from tests.faces_on_file import SIZE, scattered_face


def least_seconds(work, repeats=3):
    """Of processor time, over all threads, so that other programs do not count."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def photo_rows(folder):
    portrait = Image.open(sample_portrait())
    for megapixels in (12, 48, 120):
        height = round((megapixels * 1e6 * 4 / 3) ** 0.5)
        path = folder / "photo.jpg"
        portrait.resize((height * 3 // 4, height)).save(path, quality=92)
        plain = least_seconds(lambda path=path: np.asarray(Image.open(path)))
        for name, read in (("read_photo", read_photo), ("thumbnail", lambda path: read_thumbnail(path, 160))):
            seconds = least_seconds(lambda read=read, path=path: read(path))
            yield f"{name}, {megapixels} MP JPEG", seconds, f"{seconds / plain:.2f} x Pillow to numpy"


def folder_rows(folder):
    for count in (5_000, 50_000):
        for number in range(count):
            (folder / f"face {number}.jpg").touch()
        yield f"list {count:,} photos", least_seconds(lambda: list_photos(folder)), ""


def landmark_rows(folder):
    face = scattered_face()
    for key in (key for key, kind in FORMATS.items() if kind.many_photos):
        for count in (300, 3000):
            sheets = [Sheet(folder / f"{number}.jpg", [face], SIZE) for number in range(count)]
            path = folder / f"all{FORMATS[key].suffix}"
            writing = least_seconds(
                lambda path=path, sheets=sheets, key=key: write_landmarks(path, sheets, key, replace=True), 1
            )
            reading = least_seconds(lambda path=path: read_all(path), 1)
            path.touch()
            tracemalloc.start()
            read_all(path)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            yield f"read {key}, {count:,} faces", reading, f"{peak / 1e6:.0f} MB; written in {writing:.2f} s"


_CONVERT = """
import resource, sys
from symgui.cli.main import app
app(["landmarks", "convert", *sys.argv[1:]], standalone_mode=False)
used = resource.getrusage(resource.RUSAGE_SELF)
print(used.ru_utime + used.ru_stime, open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
"""


def table_rows(folder):
    """The whole command, in a process of its own, on Linux. The target for 30,000 is 10 s and 600 MB."""
    faces = [scattered_face(seed=seed) for seed in range(100)]
    for count in (3_000, 30_000):
        sheets = [Sheet(folder / f"face {number}.jpg", [faces[number % 100]]) for number in range(count)]
        for source in ("csv", "csv-wide"):
            write_landmarks(folder / "in.csv", sheets, source, replace=True)
            for target in ("csv", "csv-wide"):
                arguments = [folder / "in.csv", folder / "out.csv", "--to", target, "--replace"]
                output = subprocess.check_output([sys.executable, "-c", _CONVERT, *arguments], text=True)
                seconds, kibibytes = map(float, output.split()[-2:])
                peak = kibibytes * 1024 / 1e6
                yield f"convert {source} to {target}, {count:,} faces", seconds, f"{peak:.0f} MB"


def main():
    table = Table("Work", "Seconds", "")
    parts = {"photos": photo_rows, "folders": folder_rows, "landmarks": landmark_rows, "tables": table_rows}
    for rows in map(parts.get, sys.argv[1:] or parts):
        with tempfile.TemporaryDirectory() as folder:
            for name, seconds, remark in rows(Path(folder)):
                table.add_row(name, f"{seconds:.3f}", remark)
    Console().print(table)


if __name__ == "__main__":
    main()
