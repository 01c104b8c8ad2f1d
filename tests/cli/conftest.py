import sys

import pytest

from symgui.cli.main import main


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs `symgui` in this process, and gives its exit status and standard error."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["symgui", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().err

    return run
