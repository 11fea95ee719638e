"""Release 1's options for reading and cleaning, each as a flag and as a keyword."""

import json
from pathlib import Path

import openpyxl
import pytest

from mixlda_core import load_corpus

TEXT = "Thou said the ships left the Geſetz.\n\nA lantern met Zorblat near a lantern and Zorblat."
FILES = {
    "w/a.txt": TEXT,
    "w/b.txt": "A lantern, an anchor. " + "The steam engine is here. " * 6,
    "t.csv": "key,text,other,when\nk1,ship sea,wheat field,03/04/1848\nk2,sail port,plough oxen,05/06/1849\n",
    "n/Lee_1848_Mill.txt": "mill wheel",
    "about.csv": "file,genre\nLee_1848_Mill.txt,novel\n",
    "p.csv": "en,es\nship sea,barco mar\nwheat field,trigo campo\n",
    "p/en/a.txt": "ship sea",
    "p/es/a.txt": "barco mar",
    "stop.txt": "lantern",
    "swap.txt": "ships -> boats",
}
FLAGS = """text-column id-column date-column date-order sheet encoding metadata metadata-key name-fields paired-columns
    paired-folders language stopwords extra-stop-words keep-words min-count min-documents max-passage-share
    max-vocabulary passage-mode passage-words replacements"""
SWITCHES = "light-words archaic-words repair lemmas phrases drop-names pretokenized"


@pytest.fixture(autouse=True)
def files(mixlda):
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def inspected(mixlda, line, keywords):
    """What `inspect` prints, once `load_corpus` has been seen to give the same."""
    printed, corpus = json.loads(mixlda(f"inspect --json {line}")), load_corpus(line.split()[0], **keywords)
    documents = printed["documents"]
    assert [(each["id"], each["date"] or "", each["metadata"]) for each in documents] == [
        (each.id, each.date or "", dict(each.metadata)) for each in corpus.documents
    ]
    assert (printed["passages"], printed["languages"]) == (corpus.passage_count, list(corpus.languages))
    assert {word for each in documents for word in each["tokens"]} <= set(corpus.vocabulary)
    return printed, corpus


@pytest.mark.parametrize(
    ("flags", "keywords", "kept", "dropped"),
    [
        ("", {}, "ships gesetz zorblat thou anchor", "the said"),
        ("--stopwords stop.txt", {"stop_lists": {"en": ["lantern"]}}, "the", "lantern"),
        ("--stopwords en=stop.txt", {"stop_lists": {"en": ["lantern"]}}, "the", "lantern"),
        ("--stopwords none", {"stop_lists": {"en": []}}, "the lantern", ""),
        ("--extra-stop-words ships,anchor", {"extra_stop_words": ["ships", "anchor"]}, "lantern", "ships anchor"),
        ("--keep-words the,said", {"keep_words": ["the", "said"]}, "the said", "and"),
        ("--no-light-words", {"light_words": False}, "said", "the"),
        ("--archaic-words", {"archaic_words": True}, "ships", "thou"),
        ("--min-count 3", {"min_count": 3}, "lantern", "zorblat"),
        ("--min-documents 2", {"min_documents": 2}, "lantern", "steam"),
        ("--max-passage-share 0.5", {"max_passage_share": 0.5}, "steam", "lantern"),
        ("--max-vocabulary 2", {"max_vocabulary": 2}, "steam engine", "lantern"),
        ("--replacements swap.txt", {"replacements": {"ships": "boats"}}, "boats", "ships"),
        ("--no-repair", {"repair": False}, "geſetz", "gesetz"),
        ("--lemmas", {"lemmas": True}, "ship", "ships"),
        ("--phrases", {"phrases": True}, "steam_engine", "steam"),
        ("--pretokenized", {"pretokenized": True}, "Thou the lantern,", "thou"),
    ],
)
def test_cleaning(mixlda, flags, keywords, kept, dropped):
    printed, corpus = inspected(mixlda, f"w --language en {flags}", {"language": "en", **keywords})
    words = {word for each in printed["documents"] for word in each["tokens"]}
    assert words == set(corpus.vocabulary) and set(kept.split()) <= words and not set(dropped.split()) & words


def test_names(mixlda):
    Path("w/a.txt").write_text("We met Zorblat by a lantern. " * 30)
    for flag, drop in (("--drop-names", True), ("--no-drop-names", False)):
        printed, _ = inspected(mixlda, f"w --language en {flag}", {"language": "en", "drop_names": drop})
        assert ("zorblat" in printed["documents"][0]["tokens"]) != drop


def test_passages(mixlda):
    assert inspected(mixlda, "w/a.txt --passage-mode paragraph", {"passage_mode": "paragraph"})[0]["passages"] == 2
    Path("long.txt").write_text("The ship sails over the wide and stormy sea today. " * 100)
    for words, passages in ((0, 1), (100, 10)):
        assert (
            inspected(mixlda, f"long.txt --passage-words {words}", {"passage_words": words})[0]["passages"] == passages
        )


@pytest.mark.parametrize(("order", "date"), [("day-first", "1848-04-03"), ("month-first", "1848-03-04")])
def test_columns(mixlda, order, date):
    line = f"t.csv --text-column other --id-column key --date-column when --date-order {order}"
    keywords = {"text_column": "other", "id_column": "key", "date_column": "when", "date_order": order}
    first = inspected(mixlda, line, keywords)[0]["documents"][0]
    assert (first["id"], first["tokens"], first["date"]) == ("k1", ["wheat", "field"], date)


def test_a_worksheet_and_an_encoding(mixlda):
    book = openpyxl.Workbook()
    for sheet, text in ((book.active, "ship sea sail port anchor"), (book.create_sheet("Second"), "wheat")):
        sheet.append(["text"])
        sheet.append([text])
    book.save("b.xlsx")
    assert inspected(mixlda, "b.xlsx --sheet Second", {"sheet": "Second"})[0]["documents"][0]["tokens"] == ["wheat"]
    Path("r.txt").write_text("корабль море", "koi8-r")
    for value in ("koi8-r", "r.txt=koi8-r"):
        printed = json.loads(mixlda(f"inspect r.txt --json --encoding {value}"))
        assert printed["documents"][0]["tokens"] == ["корабль", "море"]
    assert load_corpus("r.txt", encoding="koi8-r").documents[0].texts[0] == "корабль море"


def test_metadata(mixlda):
    line = "n --name-fields author,year,title --metadata about.csv --metadata-key file"
    keywords = {"name_fields": ["author", "year", "title"], "metadata": "about.csv", "metadata_key": "file"}
    (only,) = inspected(mixlda, line, keywords)[0]["documents"]
    assert {"author": "Lee", "title": "Mill", "genre": "novel"}.items() <= only["metadata"].items()
    assert (only["id"], only["date"]) == ("Lee_1848_Mill", "1848")


@pytest.mark.parametrize(("source", "kind"), [("p.csv", "columns"), ("p", "folders")])
def test_pairs(mixlda, source, kind):
    printed, corpus = inspected(mixlda, f"{source} --paired-{kind} en,es", {f"paired_{kind}": ["en", "es"]})
    assert printed["languages"] == ["en", "es"] and corpus.documents[0].texts == ("ship sea", "barco mar")


def test_the_receipt(mixlda):
    Path("w/broken.docx").write_text("not a document")
    printed = json.loads(mixlda("inspect w --json"))
    assert [(each["name"], bool(each["reason"])) for each in printed["skipped"]] == [("broken.docx", True)]
    assert {"receipt", "min_count", "dropped_names"} < printed.keys() and "broken.docx" in mixlda("inspect w --all")


@pytest.mark.parametrize("command", ["inspect", "fit", "infer", "compare", "stream"])
def test_every_command_with_inputs_takes_every_option(mixlda, command):
    """An unknown option is refused before --help is acted on."""
    given = [f"--{flag} 1" for flag in FLAGS.split()] + [f"--{name} --no-{name}" for name in SWITCHES.split()]
    assert "Usage" in mixlda(f"{command} {' '.join(given)} --help")
    assert "--colour" in mixlda(f"{command} --colour 1 --help", status=2)
