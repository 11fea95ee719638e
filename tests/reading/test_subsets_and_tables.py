"""Each table's own columns, several sheets, and the subset that a model is fitted on."""

import pytest

from mixlda_core import InputError, Settings, fit, load_corpus
from mixlda_core.export.commands import replay_commands
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import ReadOptions
from mixlda_ui.cli.corpus_options import _file_options
from tests.reading.files import upload

TRIALS = upload(
    "trials.csv",
    "id,date,offence,printed,text\n"
    "a,1799-12-31,Theft,1900,stole a watch\nb,1800,theft,1901,stole a sheep\n"
    "c,1850-06-01,Murder,1902,killed a man\nd,,,1903,forged a note\n",
)
LETTERS = upload("letters.csv", "key,sent,body,remark\nx,1700,dear sister,a remark far longer than the letter\n")


def kept(*where):
    return "".join(each.id for each in read_documents([TRIALS], ReadOptions(where=where)).documents)


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        (["offence=THEFT"], "ab"),
        (["Offence = theft", "offence=murder"], "abc"),
        (["offence!=theft"], "cd"),
        (["offence!="], "abc"),
        (["date=1800..1850"], "bc"),
        (["date=1800-06.."], "c"),
        (["date=..1799"], "a"),
        (["year=1850"], "c"),
        (["date!=1800..1850"], "ad"),
        (["offence=theft", "date=1800.."], "b"),
    ],
)
def test_conditions_keep_the_documents_that_meet_them(where, ids):
    assert kept(*where) == ids


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        (["crime=theft"], "no column 'crime'"),
        (["offence=thfet"], "The values are: Theft"),
        (["offence"], "COLUMN=VALUE"),
        (["date=soon..1800"], "not a date"),
        (["offence=murder", "date=..1800"], "No document is in this subset"),
    ],
)
def test_a_wrong_condition_names_its_cause(where, cause):
    with pytest.raises(InputError, match=cause):
        kept(*where)


def test_each_table_has_its_own_columns():
    own = {"letters.csv": {"text_column": "body", "id_column": "key", "date_column": "sent"}}
    documents = read_documents([TRIALS, LETTERS], ReadOptions(file_options=own)).documents
    assert [(each.id, each.date, each.texts[0]) for each in documents[:2]] == [
        ("x", "1700", "dear sister"),
        ("a", "1799-12-31", "stole a watch"),
    ]
    with pytest.raises(InputError, match="not among the files"):
        read_documents([TRIALS], ReadOptions(file_options=own))


def test_several_sheets_are_joined_and_a_year_of_birth_dates_nothing():
    sheets = (upload("one.csv", "id,judge\na,Eyre"), upload("two.csv", "id,year born\na,1734"))
    first = read_documents([TRIALS], ReadOptions(metadata=sheets)).documents[0]
    assert (first.metadata["judge"], first.metadata["year born"], first.date) == ("Eyre", "1734", "1799-12-31")


def test_the_commands_repeat_the_subset_and_each_tables_columns():
    own = {"letters.csv": {"text_column": "body"}}
    corpus = load_corpus(TRIALS, LETTERS, file_options=own, where="offence!=Murder")
    result = fit(corpus, Settings(model="disc", preset="paper", topics=2, sweeps=1))
    (command,) = replay_commands(result, result.gibbs)
    assert command[command.index("--where") + 1] == "offence!=Murder"
    assert _file_options([command[command.index("--for-file") + 1]]) == own
    assert len(corpus.documents) == 4
