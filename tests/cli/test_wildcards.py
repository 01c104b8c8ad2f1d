from pathlib import Path
from types import SimpleNamespace

import pytest

from symgui.cli import main

NAMES = ["$HOME.jpg", "%PATH%.jpg", "a1.jpg", "a[1].jpg", "~"]


@pytest.fixture
def parsed(tmp_path, monkeypatch):
    """The arguments that Typer is given for a command line."""
    monkeypatch.chdir(tmp_path)
    Path("day [2]").mkdir()
    for name in (*NAMES, "day [2]/b.jpg"):
        Path(name).touch()

    def run(*arguments, platform="win32"):
        given = []
        system = SimpleNamespace(**vars(main.sys) | {"platform": platform, "argv": ["symgui", *arguments]})
        with monkeypatch.context() as patch:
            patch.setattr(main, "sys", system)
            patch.setattr(type(main.app), "__call__", lambda app, arguments, **_: given.extend(arguments))
            main.main()
        return given

    return run


def test_wildcards_are_expanded_on_windows_alone(parsed):
    assert parsed("fit", "*.jpg", "--out", "fits") == ["fit", *NAMES[:4], "--out", "fits"]
    assert parsed("a?.jpg") == ["open", "a1.jpg"]
    assert Path(parsed("landmarks", "detect", "--replace", "day [2]/*")[-1]) == Path("day [2]/b.jpg")
    assert parsed("fit", "*.jpg", platform="linux") == ["fit", "*.jpg"]


def test_other_names_and_the_values_of_options_stay_as_typed(parsed):
    arguments = ["fit", *NAMES, r"\\?\C:\long\a.jpg", "--out", "a*", "--model=a*"]
    assert parsed(*arguments) == arguments


def test_a_wildcard_that_matches_nothing_is_named(parsed, capsys):
    with pytest.raises(SystemExit):
        parsed("fit", "*.png")
    assert "*.png: matches no file" in capsys.readouterr().err
