"""What the manual shows, used as users' programs use it."""

import sys

import pytest

from mixlda_ui.cli import main


@pytest.fixture
def mixlda(monkeypatch, capsys, tmp_path):
    """Runs a command line in an empty folder, checks its status, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["mixlda", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        printed, errors = capsys.readouterr()
        assert (ended.value.code or 0) == status, errors
        return errors if status else printed

    return run
