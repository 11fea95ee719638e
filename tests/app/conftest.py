import sys

import pytest

from mixlda_ui.cli import main


@pytest.fixture
def mixlda(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mixlda", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        run.printed, errors = capsys.readouterr()
        return ended.value.code or 0, errors

    return run
