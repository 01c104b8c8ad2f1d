import json
import shlex
import sys

import numpy as np
import pytest
from PIL import Image

import symgui
from symgui.cli.main import main
from symgui.io.landmarks.sheet import Sheet
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import Anchor
from symgui.linking.writing import write_landmarks


def test_the_printed_command_mends_anchors_that_are_off_the_face(run, tmp_path, monkeypatch, capsys):
    picture, photo, out = (
        Image.open(sample_portrait()).convert("RGB"),
        tmp_path / "the pair.png",
        tmp_path / "out",
    )
    pair = Image.new("RGB", (2 * picture.width, picture.height), "grey")
    pair.paste(picture)
    pair.paste(picture.resize((picture.width * 3 // 4, picture.height * 3 // 4)), (picture.width, 0))
    pair.save(photo)
    right = symgui.detect_faces(symgui.read_photo(photo))[1].anchors()
    wrong = {name: Anchor(at.x + 0.05 * picture.width, at.y) for name, at in right.items()}
    write_landmarks(tmp_path / "wrong.pts", [Sheet(photo, [wrong])])

    monkeypatch.setattr(
        sys,
        "argv",
        ["symgui", "fit", str(photo), "--landmarks", str(tmp_path / "wrong.pts"), "--out", str(out)],
    )
    with pytest.raises(SystemExit):
        main()
    first, *_, last = capsys.readouterr().out.splitlines()
    saved = out / "the pair" / "fit.json"
    assert "Doubtful: The anchors do not belong" in first
    assert json.loads(saved.read_text())["doubt_causes"] == ["shifted"]

    command = shlex.split(last)[1:]
    assert run(*command) == run("fit", photo, "--landmarks", command[-1], "--out", out) == (0, "")
    fit = json.loads(saved.read_text())
    assert not fit["doubts"] and np.mean(fit["landmarks"], axis=0)[0] > picture.width
    assert list(fit["uncertainty"]) == ["light_degrees", "pose_degrees", "shape_mm"]
    assert min(fit["uncertainty"].values()) > 0 and fit["views"][0]["uncertainty"] == fit["uncertainty"]
    status, errors = run("landmarks", "detect", photo, "--face", 3, "--out", tmp_path / "none.pts")
    assert status == 1 and "has no face 3" in errors
