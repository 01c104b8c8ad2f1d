"""The words that tell the user what to do next, and which project is which."""

import os

import pytest

from symgui.gui.shell.recent import recent_titles


@pytest.mark.parametrize("tool", ["Three Clicks", "Point by Point", "Exclude Brush"])
def test_the_toolbar_speaks_of_dragging_only_while_anchors_can_be_dragged(opened, window, tool):
    opened.view.workspace = "Annotate"
    opened.actions.named(tool).trigger()
    assert "Drag" not in window.toolbar.hint.text() and "Esc" in window.toolbar.hint.text()
    opened.actions.named("Adjust").trigger()
    assert window.toolbar.hint.text().startswith("Drag any anchor")


def test_recent_projects_of_one_name_are_told_apart(session, tmp_path):
    untitled = [session.project.home / "untitled" / f"photos.{key}.symgui" for key in "abc"]
    named = [tmp_path / name for name in ("ann/study.symgui", "bo/study.symgui", "alone.symgui")]
    for path, seconds in zip([*untitled, *named], [1e9, 1e9, 1.1e9, 0, 0, 0], strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.utime(path, (seconds, seconds))
    session.preferences.remember("recent", list(map(str, named)))
    titles = list(recent_titles(session).values())
    assert titles[:3] == ["study, in ann", "study, in bo", "alone"]
    assert len(set(titles)) == 6 and "Nov 2004" in titles[3]
