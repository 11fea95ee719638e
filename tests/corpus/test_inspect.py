"""The contract of `mixlda inspect`."""

import json
import sys

import pytest

from mixlda_ui.cli import main


@pytest.fixture
def inspect(tmp_path, monkeypatch, capsys):
    """Write files, run the command among them, and give its status and output."""

    def run(arguments, files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["mixlda", "inspect", *arguments.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


def test_json_lists_documents_and_what_was_skipped(inspect):
    files = {"a.csv": "id,who,text\n007,Ann,The ship at sea\nb,Bob,the of", "b.doc": "x"}
    status, output, _ = inspect("a.csv b.doc --json", files)
    data = json.loads(output)
    assert status == 0
    assert [(each["id"], each["tokens"], each["metadata"]) for each in data["documents"]] == [
        ("007", ["ship", "sea"], {"who": "Ann"}),
        ("b", [], {"who": "Bob"}),
    ]
    assert [(each["name"], bool(each["reason"])) for each in data["skipped"]] == [
        ("b.doc", True),
        ("b", True),
    ]


@pytest.mark.parametrize(
    ("options", "tokens"),
    [
        ("--text-column en --stopwords none", "the ship ship gull"),
        ("--text-column en --stopwords list.txt", "the gull"),
        ("--text-column en --min-count 2", "ship ship"),
        ("--text-column en --pretokenized", "The ship, ship gull"),
        ("--text-column en --language de", "the ship ship gull"),
        ("--text-column en --replacements changes.txt --keep-words the", "the ship ship bird"),
        ("--paired-columns en,es --stopwords es=none --extra-stop-words gull,mar", "ship ship el"),
    ],
)
def test_options_reach_the_corpus(inspect, options, tokens):
    files = {
        "a.csv": "en;es\nThe ship, ship gull;el mar",
        "list.txt": "Ship\r\n".encode("utf-16"),
        "changes.txt": "gull -> bird",
    }
    assert json.loads(inspect(f"a.csv --json {options}", files)[1])["documents"][0]["tokens"] == tokens.split()


def test_the_receipt_names_the_encoding_chosen(inspect):
    output = inspect("a.txt --encoding a.txt=koi8-r", {"a.txt": "море".encode("koi8-r")})[1]
    assert "a.txt: text, koi8-r" in output and "море 1" in output


@pytest.mark.parametrize("arguments", ["gone.txt", "a.txt --min-count 0", "a.txt --stopwords gone.txt"])
def test_bad_input_gives_status_2_and_one_line(inspect, arguments):
    status, output, error = inspect(arguments, {"a.txt": "ship"})
    assert (status, output, len(error.splitlines())) == (2, "", 1)
