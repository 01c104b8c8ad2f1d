import tomllib
from pathlib import Path

from packaging.requirements import Requirement


def test_the_opencv_that_cannot_run_the_detector_is_ruled_out_and_older_macs_still_get_one():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    (opencv,) = (Requirement(line) for line in project["dependencies"] if line.startswith("opencv"))
    assert list(opencv.specifier.filter(["4.14.0.94", "5.0.0.93", "5.1.0.95"])) == ["4.14.0.94", "5.1.0.95"]
