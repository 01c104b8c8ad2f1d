"""The 90% radii: python -m tests.benchmarks.uncertainty calibrate | test

`calibrate` finds `CALIBRATIONS` on the development data, and writes them into `analysis/uncertainty.py`.
`test` scores them on the rest.
"""

import re
import sys
from pathlib import Path

import numpy as np
from rich import print
from rich.table import Table
from scipy.spatial.transform import Rotation
from scipy.stats import spearmanr

import symgui
from symgui.analysis import uncertainty
from symgui.analysis.shape_score import aligned_gaps
from symgui.evaluation.shots import find_shots
from symgui.mesh.vectors import degrees_between, lengths
from tests.benchmarks import known_heads
from tests.benchmarks.accuracy import DATA, each

ICT_HEADS, SURREY_HEADS = 8, 6


def _row(face, name, error, title):
    return name, title, face.head.posterior.spreads(face.head.results.index(face.result))[name], error


def _light(shot):
    face = symgui.fit_photo(symgui.read_photo(shot.path))
    error = degrees_between(face.parameters.light.direction, shot.direction)
    return [_row(face, "light_degrees", error, "Yale B")]


def _head(job):
    """The true pose is the one that lays the fitted face where the true one is."""
    title, scan, photos, yaws = job
    faces = symgui.fit_together(photos)
    onto, gaps = aligned_gaps(scan, faces[0].model, faces[0].vertices)
    rows = [_row(faces[0], "shape_mm", lengths(gaps).mean(), title)]
    for face, yaw in zip(faces, yaws, strict=False):
        true = Rotation.from_euler("y", yaw, degrees=True) * Rotation.from_matrix(onto.rotation)
        turn = true.inv() * Rotation.from_matrix(face.parameters.camera.rotation)
        rows.append(_row(face, "pose_degrees", np.degrees(turn.magnitude()), title))
    return rows


def heads(developing):
    if developing:
        return [("The scan", known_heads.real_scan())] + [
            ("ICT heads", head) for head in known_heads.ict_heads(ICT_HEADS)
        ]
    return [("Older man", known_heads.older_man()), ("Phone's depth map", known_heads.phone_portrait())] + [
        ("Surrey heads", known_heads.surrey_head(seed)) for seed in range(SURREY_HEADS)
    ]


def measured(developing):
    """For each fit: the radius's name, the set's title, the posterior's spread and the true error."""
    shots = [shot for shot in find_shots(DATA / "yale-b")[1] if (int(shot.person) <= 10) == developing]
    jobs = []
    for title, (scan, photos) in heads(developing):
        yaws = known_heads.YAWS * (len(photos) // 3)
        jobs += [(title, scan, photos[i : i + 1], yaws[i : i + 1]) for i in range(len(photos))]
        jobs += [(f"{title}, 3 views", scan, photos[i : i + 3], yaws) for i in range(0, len(yaws), 3)]
    return [row for rows in each(_light, shots) + each(_head, jobs) for row in rows]


def _of(rows, name):
    return map(np.array, zip(*(row[1:] for row in rows if row[0] == name), strict=True))


def calibration(titles, spreads, errors):
    """Quantile regression: of the curves that hold nine errors in ten, that of least pinball loss."""
    weights = np.array([np.sum(titles == title) for title in titles]) ** -0.5  # A large set is of few heads.

    def holding(floor):
        ratios = errors / np.hypot(floor, spreads)
        factor = np.quantile(ratios, 0.9, weights=weights, method="inverted_cdf")
        return uncertainty.Calibration(round(float(factor * floor), 2), round(float(factor), 2))

    def loss(curve):
        beyond = errors - [curve.radius(spread) for spread in spreads]
        return weights @ np.maximum(0.9 * beyond, -0.1 * beyond)

    return min(map(holding, np.linspace(0, 1, 11) * np.median(spreads)), key=loss)


def calibrate():
    rows, source = measured(developing=True), Path(uncertainty.__file__)
    for name in uncertainty.CALIBRATIONS:
        found = uncertainty.CALIBRATIONS[name] = calibration(*_of(rows, name))
        text = re.sub(rf'"{name}": Calibration\(.*\)', f'"{name}": {found}', source.read_text("utf-8"))
        source.write_text(text, "utf-8")
    print(uncertainty.CALIBRATIONS, scores(rows))


def scores(rows):
    """The control is the constant radius that holds as many of the errors, chosen with hindsight."""
    table = Table("Radius", "On", "Fits", "Holds", "Mean", "Constant", "Rank correlation", "Error by thirds")
    for name, curve in uncertainty.CALIBRATIONS.items():
        titles, spreads, errors = _of(rows, name)
        radii, joint = np.array([curve.radius(each) for each in spreads]), np.char.endswith(titles, "views")
        parts = {title: titles == title for title in titles}
        if joint.any():
            parts |= {"Every photo alone": ~joint, "All": np.ones_like(joint)}
        for title, at in parts.items():
            held, enough = np.mean(errors[at] <= radii[at]), at.sum() >= 9
            thirds = np.array_split(errors[at][np.argsort(radii[at])], 3 if enough else 1)
            table.add_row(
                name, title, str(at.sum()), f"{held:.0%}", f"{radii[at].mean():.2f}",
                f"{np.quantile(errors[at], held):.2f}",
                f"{spearmanr(radii[at], errors[at]).statistic:.2f}" if enough else "",
                " ".join(f"{third.mean():.2f}" for third in thirds),
            )  # fmt: skip
    return table


if __name__ == "__main__":
    calibrate() if sys.argv[1:] == ["calibrate"] else print(scores(measured(developing=False)))
