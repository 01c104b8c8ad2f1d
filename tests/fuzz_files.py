"""Damages files at random. Each must then be read, or refused in one line that names it.

python -m tests.fuzz_files [ROUNDS] [SEED]
"""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from symgui.errors import InputError
from symgui.fitting.recipes import RECIPES
from symgui.io.landmarks.formats import FORMATS
from symgui.io.landmarks.sheet import Sheet
from symgui.io.pairs_file import read_pairs, write_pairs
from symgui.io.photo.file import read_photo, read_thumbnail
from symgui.io.recipe_file import load_recipe, write_recipe
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.schemes import FIVE_POINT
from symgui.linking.reading import read_all
from symgui.linking.writing import prepare_landmarks, write_landmarks
from symgui.model.pairs import spread_pairs
from symgui.model_store.library import load_model
from tests.faces_on_file import blank_photo, scattered_face

TOKENS = (
    *(
        "",
        "nan",
        "-inf",
        "1e999",
        "-1",
        "0",
        "0.5",
        "9" * 30,
        "9" * 5000,
        "999999",
        "null",
        "true",
        "[]",
        "{}",
    ),
    *(
        '""',
        '"',
        "'",
        "\0",
        "\n",
        "\r",
        ",",
        ";",
        "=",
        "/",
        "..",
        "²",
        "٣",
        "x" * 300,
        "%ff",
        "[[1]]",
        "\\ud800",
    ),
)


def damaged(content, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        lines, at = content.split(b"\n"), rng.randrange(len(content) + 1)
        line, words = rng.randrange(len(lines)), list(re.finditer(rb"[\w.]+", content))
        word = rng.choice(words).span() if words else (0, 0)
        content = rng.choice(
            [
                content[:at],
                content[:at] + rng.randbytes(1) + content[at + 1 :],
                content[:at] + rng.choice(TOKENS).encode() + content[at:],
                *[content[: word[0]] + rng.choice(TOKENS).encode() + content[word[1] :]] * 3,
                b"\n".join(lines[:line] + lines[line + 1 :]),
                b"\n".join(lines[: line + 1] + lines[line:]),
            ]
        )
    return content


def read_and_convert(path):
    sheets = read_all(path)
    assert all(np.isfinite(anchor_points(face)).all() for sheet in sheets for face in sheet.faces)
    for key in ("csv", "dlib", "coco"):
        prepare_landmarks(path.with_suffix(".out"), sheets, key)


def samples(folder):
    """Each reader with a good file for it."""
    model, photo = load_model(), blank_photo(folder / "photo.png")
    sheets = [Sheet(photo, [scattered_face(FIVE_POINT)])]
    for key, kind in FORMATS.items():
        yield read_and_convert, *write_landmarks(folder / f"{key}{kind.suffix}", sheets, key).texts
    typed = {
        "five.txt": "10 20\n30 20\n20 30\n12 40\n28 40\n",
        "plain.tps": "LM=5\n10 380\n30 380\n20 370\n12 360\n28 360\nIMAGE=photo.png\n",
        "openface.csv": "face, confidence, x_0, x_1, x_2, x_3, x_4, y_0, y_1, y_2, y_3, y_4\n0, 0.9"
        + ", 12.5" * 10,
        "cvat.xml": "<annotations>\n<image name='photo.png' width='300' height='400'>\n<points label='mole' "
        "points='3,4;5,6'/>\n<skeleton>\n<points label='a' points='1,2'/>\n</skeleton></image></annotations>",
    }
    for name, text in typed.items():
        (folder / name).write_text(text)
        yield read_and_convert, folder / name
    write_recipe(folder / "recipe.toml", RECIPES["paper"])
    yield load_recipe, folder / "recipe.toml"
    write_pairs(folder / "pairs.csv", spread_pairs(model, 4), model)
    yield lambda path: read_pairs(path, model), folder / "pairs.csv"
    exif = Image.Exif()
    exif.update({274: 6, 0x8769: {41989: 50}})
    for suffix in ("jpg", "png", "webp", "gif", "bmp", "pgm"):
        Image.linear_gradient("L").resize((24, 16)).save(folder / f"small.{suffix}", exif=exif)
        yield lambda path: (read_thumbnail(path, 8), read_photo(path)), folder / f"small.{suffix}"


def fuzz(folder, rounds, seed):
    """How many damaged copies of each file were read, and how many refused."""
    rng, counts = random.Random(seed), {}
    for read, path in samples(folder):
        read(path)
        good, outcomes = path.read_bytes(), counts.setdefault(path.name, Counter())
        for _ in range(rounds):
            path.write_bytes(content := damaged(good, rng))
            try:
                read(path)
                outcomes["read"] += 1
            except InputError as error:
                assert str(error).startswith(str(folder)) and "\n" not in str(error), content
                outcomes["refused"] += 1
            except Exception as error:
                raise AssertionError(f"{path.name} crashed on {content[:2000]!r}") from error
    return counts


def main(rounds=5000, seed=1):
    from rich.console import Console
    from rich.table import Table

    table = Table("File", "Read", "Refused")
    with tempfile.TemporaryDirectory() as folder:
        for name, outcomes in fuzz(Path(folder), rounds, seed).items():
            table.add_row(name, str(outcomes["read"]), str(outcomes["refused"]))
    Console().print(table)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
