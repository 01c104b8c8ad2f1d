"""What each export costs beside the fit itself, on the sample portrait and on a 48 megapixel copy of it.

python -m tests.benchmarks.exports
"""

import tempfile
import time
from pathlib import Path

import cv2
from rich.console import Console
from rich.table import Table

from symgui.api.fitter import fit_photo
from symgui.io.export.kinds import KINDS
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.photo.photo import Photo


def timed(work, *arguments):
    """Processor time over all threads, so that other programs do not count."""
    start = time.process_time()
    value = work(*arguments)
    return time.process_time() - start, value


def main():
    small = read_photo(sample_portrait())
    zoom = (48e6 / small.pixels[..., 0].size) ** 0.5
    large = Photo(cv2.resize(small.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC))
    table = Table("Export", "Seconds", "Times the fit", "MB", "Seconds at 48 MP")
    with tempfile.TemporaryDirectory() as folder:
        fit_photo(small).export(folder, "glb", "stl", "frontal", "relit")
        fit_seconds, face = timed(fit_photo, small)
        large_face = fit_photo(large)
        usual, larger = Path(folder, "fit"), Path(folder, "large")
        seconds = [timed(face.save, usual)[0], timed(large_face.save, larger)[0]]
        size = sum(path.stat().st_size for path in usual.iterdir())
        rows = [("all that fit writes", seconds[0], size, seconds[1])]
        for key in KINDS:
            seconds, written = timed(face.export, usual / key, key)
            size = sum(path.stat().st_size for path in written)
            rows.append((key, seconds, size, timed(large_face.export, larger / key, key)[0]))
    for name, seconds, size, large_seconds in rows:
        table.add_row(
            name, *(f"{value:.2f}" for value in (seconds, seconds / fit_seconds, size / 1e6, large_seconds))
        )
    Console().print(table)


if __name__ == "__main__":
    main()
