"""The corpus is a lasting list of sources, and what is about one corpus goes when that corpus goes."""

import io
import zipfile
from dataclasses import replace

import pytest

from mixlda_core import Settings
from mixlda_core.reading.inputs import read_documents
from mixlda_core.reading.options import ReadOptions, Upload
from mixlda_ui.state import jobs, loading, models
from mixlda_ui.state.sources import Source
from mixlda_ui.state.workspace import LOADING, TRAINING
from tests.app.screens import Window
from tests.corpus.test_reprints import STORIES
from tests.reading.files import upload

FILES = [upload("a_1849.txt", "ship sea sail mast"), upload("b_1850.txt", "farm mill plough barn")]
ONE_MORE = upload("c_1700.txt", "barn hay ship")
SHEET = upload("right.csv", "file,printed\na_1849,1901\nb_1850,1902")
QUICK = Settings(model="disc", preset="paper", topics=2, sweeps=2)


@pytest.fixture
def window():
    window = Window()
    loading.add_inputs(window.space, FILES)
    loading.add_sheets(window.space, [SHEET])
    loading.change_file(window.space, "right.csv", date_column="printed")
    loading.change_words(window.space, extra_stop_words=("sail",))
    return window.draw()


def dates(window):
    return [document.date for document in window.draw().space.corpus.documents]


def fitted(window):
    jobs.train(window.space, window.space.corpus, QUICK)
    return window.draw().space.model


def test_changes_made_while_the_page_is_busy_all_count(window):
    assert dates(window) == ["1901", "1902"]
    assert "sail" not in window.space.corpus.vocabulary


def test_a_file_is_added_to_the_sheet_the_stop_words_and_the_number_of_topics(window):
    window.space.settings = replace(window.space.settings, topics=3, themes=("Sea: ship",))
    loading.add_inputs(Window(window.token).draw().space, [ONE_MORE, FILES[0]])
    assert dates(window)[:2] == ["1901", "1902"] and len(window.space.corpus.documents) == 3
    assert "sail" not in window.space.corpus.vocabulary
    assert (window.space.settings.topics, window.space.settings.themes) == (3, ("Sea: ship",))


def test_a_sheet_is_removed_with_its_date_column(window):
    window.app.button(key=f"remove-{hash(window.space.sources.listed()[0])}").click()
    assert dates(window) == ["1849", "1850"]


def test_a_change_that_fails_leaves_the_corpus_and_can_be_taken_back(window):
    loading.add_sheets(window.space, [upload("wrong.csv", "file,date\nz,1700")])
    assert dates(window) == ["1901", "1902"]
    assert "No row of wrong.csv" in window.text and "has not taken effect" in window.text
    assert "has not taken effect" in window.open("train").text
    assert "wrong.csv" not in window.open("corpus").click("Take the change back").text
    assert window.space.sources.reading.sheets == (SHEET,)


def test_a_second_table_has_its_own_columns():
    window = Window()
    loading.add_inputs(window.space, [upload("one.csv", "text,body\nship,sea sail")])
    window.open("corpus", **{"corpus tab": "Columns and reading"}).set("multiselect", "Text columns", ["body"])
    loading.add_inputs(window.space, [upload("two.csv", "letter\nfarm mill")])
    assert [each.texts[0] for each in window.draw().space.corpus.documents] == ["sea sail", "farm mill"]


def test_one_click_leaves_out_the_reprints_and_one_brings_them_back():
    window = Window()
    rows = [*STORIES, f"Late news: {STORIES[0]}"]
    loading.add_inputs(window.space, [upload("a.csv", "text\n" + "\n".join(rows))])
    assert "1 document of 13 is mostly the text of another: 13." in window.open("corpus").text
    assert "Reprints left out: 1 (13)" in window.click("Leave out the reprints").text
    assert len(window.space.corpus.documents) == 12
    assert len(window.click("Bring the reprints back").space.corpus.documents) == 13


def test_a_reopened_project_takes_more_files_and_a_subset(window):
    other = Window()
    models.open_saved(other.space, fitted(window).key)
    loading.add_inputs(other.space, [ONE_MORE])
    assert dates(other) == ["1901", "1902", "1700"] and "sail" not in other.space.corpus.vocabulary
    other.open("corpus", **{"corpus tab": "Documents"}).set("text_input", "Dated to", "1901")
    assert dates(other) == ["1901", "1700"]
    assert len(dates(other.click("Use all documents"))) == 3


def test_documents_are_left_out_and_brought_back(window):
    loading.leave_documents_out(window.space, ["a_1849"])
    assert dates(window) == ["1902"]
    assert dates(window.click("Bring them back")) == ["1901", "1902"]


def test_undo_leaves_a_file_that_was_added_since(window):
    fitted(window)
    model = fitted(window)
    loading.add_inputs(window.space, [ONE_MORE])
    models.undo(window.draw().space, model)
    assert len(dates(window)) == 3


@pytest.mark.parametrize("way", ["sample", "afresh"])
def test_what_is_about_one_corpus_goes_with_it(window, way, tmp_path):
    space = window.space
    fitted(window)
    vectors = space.vectors.add_files({"en": tmp_path / "old.vec"})
    space.settings = Settings(themes=("Sea: ship",), embeddings=vectors, seed=7)
    space.reference = space.corpus.collection
    window.view.update({"searched": "ship", "decimal comma": True})
    jobs.train(space, space.corpus, QUICK, paused=True)
    paused = space.run(TRAINING)
    if way == "sample":
        loading.load_sample(space, "teaching")
    else:
        window.click("Start afresh")
        loading.add_inputs(space, [ONE_MORE])
    window.draw()
    assert (space.settings.themes, space.settings.embeddings, space.settings.seed) == ((), "auto", 7)
    assert vectors not in space.vectors.titles() and not space.corpus.options.extra_stop_words
    assert (space.reference, space.model, space.run(TRAINING), paused.cancelled) == (None, None, None, True)
    assert "searched" not in window.view and window.view["decimal comma"]
    assert len(space.store.listings()) == 1
    assert dates(window.click("Go back to those texts")) == ["1901", "1902"]
    assert space.corpus.options.extra_stop_words == ("sail",)


def test_notices_offer_buttons_and_no_flags_and_a_sheets_rows_bury_nothing():
    window = Window()
    rows = "".join(f"\nnobody{number},x" for number in range(200))
    table = upload("t.csv", "id,date,text\na,03/04/1848,ship sea\nb,05/06/1848,farm mill")
    loading.add_inputs(window.space, [table, upload("scan.pdf", b"%PDF-1.4 broken")])
    loading.add_sheets(window.space, [upload("about.csv", "id,kind\na,x\nb,y" + rows)])
    text = window.draw().text
    assert text.index("Skipped: scan.pdf") < text.index("not used: 200") and " --" not in text
    assert dates(window.click("Day first")) == ["1848-04-03", "1848-06-05"]


def test_a_paused_run_is_shown_with_its_own_settings_and_corpus(window):
    jobs.train(window.space, window.space.corpus, replace(QUICK, seed=9), paused=True)
    loading.add_inputs(window.space, [ONE_MORE])
    text = window.draw().open("train").text
    window.space.dismiss(TRAINING)
    assert "2 topics, seed 9, on a_1849.txt and 1 more" in text and "has changed since this run began" in text


def test_of_five_language_columns_two_are_paired():
    window = Window()
    loading.add_inputs(window.space, [upload("t.csv", "en,es,fr,de,it\nship,barco,navire,Schiff,nave")])
    window.draw().set("multiselect", "Languages to pair", ["en", "fr"]).click("Pair the languages")
    assert window.space.corpus.languages == ("en", "fr") and not window.space.run(LOADING).error


def texts_by_id(window):
    return {each.id: each.text for each in window.draw().space.corpus.documents}


def zipped(name, **texts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for stem, text in texts.items():
            archive.writestr(f"{stem}.txt", text)
    return Upload(name, data.getvalue())


ROWS = upload("rows.csv", "text\nship sea\nfarm mill\nbarn hay")


@pytest.mark.parametrize(
    ("first", "unwanted", "second"),
    [
        ([ROWS], "2", ONE_MORE),
        ([ROWS], "2", upload("a.csv", "id,text\n1,oak elm\n2,ash yew")),
        ([ROWS, ONE_MORE], "rows#2", upload("a.csv", "text\noak elm")),
        ([zipped("one.zip", a="ship sea", b="farm mill", c="barn hay")], "b", zipped("two.zip", b="oak elm")),
    ],
)
def test_documents_keep_their_ids_as_other_sources_come_and_go(first, unwanted, second):
    window = Window()
    loading.add_inputs(window.space, first)
    loading.leave_documents_out(window.draw().space, [unwanted])
    before = texts_by_id(window)
    loading.add_inputs(window.space, [second])
    after = texts_by_id(window)
    assert before.items() < after.items() and "farm mill" not in after.values()
    repeated = read_documents([second, *first], ReadOptions(**window.space.corpus.collection.reading))
    assert {each.id: each.text for each in repeated.documents} == after
    for gone in (second, *first[1:]):
        loading.remove(window.space, Source("texts", "", (gone,)))
    assert texts_by_id(window).items() <= before.items() and len(window.space.corpus.documents) == 2


@pytest.mark.parametrize("column", ["date", "Year"])
def test_a_sheet_dates_only_the_undated_until_the_user_says_so(column):
    window = Window()
    texts = upload("texts.csv", "id,date,text\na,1849,ship sea\nb,,farm mill\nc,1851,barn hay")
    sheet = upload("sheet.csv", f"id,{column}\na,1901\nb,1902")
    loading.add_inputs(window.space, [texts])
    loading.add_sheets(window.space, [sheet])
    assert dates(window.open("corpus")) == ["1849", "1902", "1851"]
    assert window.space.corpus.documents[0].metadata["date"] == "1849"
    assert "such as 1901 for a, which is dated 1849" in window.text
    assert window.space.corpus.collection.reading["keep_dates"]
    assert dates(window.click("Use the sheet’s dates")) == ["1901", "1902", "1851"]
    assert dates(window.click("Keep their own dates")) == ["1849", "1902", "1851"]
    by_command = read_documents([texts], ReadOptions(metadata=sheet))
    assert [each.date for each in by_command.documents] == ["1901", "1902", "1851"]
    assert any("changed the date of 1 document: a from 1849 to 1901" in line.detail for line in by_command.receipt)


def test_a_long_list_of_names_is_left_to_the_receipt():
    window = Window()
    rows = "".join(f"\nletter-{number},ship sea {'x' * number}" for number in range(1, 90))
    loading.add_inputs(window.space, [upload("a.csv", f"id,text{rows}")])
    loading.add_sheets(window.space, [upload("s.csv", "id,author\nletter-1,Lee")])
    assert "no row in s.csv" in window.open("corpus").text and "letter-80" not in window.text
    assert any("letter-80" in line.detail for line in window.space.corpus.collection.receipt)


def test_one_work_gives_many_strong_passages_and_opens_trends_along_it():
    window = Window()
    loading.add_inputs(window.space, [upload("book.txt", "The ship sails the sea. The farm has a mill. " * 300)])
    fitted(window.draw())
    assert window.open("read").widget("number_input", "At most, from one work").value == 16
    assert "The work from beginning to end" in window.open("trends").text
