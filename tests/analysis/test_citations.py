from dataclasses import replace

import numpy as np
import pytest

from mixlda_core import InputError, Settings, export_result, fit, result_table
from mixlda_core.analysis.passages import selection
from mixlda_core.analysis.passages.citations import citation_of, cite, shortenings
from mixlda_core.model.annotations import Annotations, KeptFigure
from mixlda_core.model.metadata_edits import Edit, MetadataEdits
from mixlda_core.reading.records import Document
from tests.plays import plays
from tests.support import corpus_of, with_documents

PLACES = ((0, "Act 1, Scene 1, Minna"), (30, "Act 1, Scene 2, Minna"), (60, "Act 2, Scene 1, Just and Minna"))
MINNA = Document("minna", ("x" * 90,), {"Autor": "Lessing", "Title": "Minna", "speaker": "Minna"}, "1767", PLACES)


@pytest.mark.parametrize(
    "start, end, place",
    [(5, 30, "Act 1, Scene 1"), (5, 31, "Act 1, Scene 1 – Scene 2"), (30, 90, "Act 1, Scene 2 – Act 2, Scene 1")],
)
def test_a_citation_runs_from_the_first_place_to_the_last(start, end, place):
    assert str(cite(MINNA, start, end)) == f"Lessing, Minna (1767), {place}, Minna"


def test_nothing_is_made_up_for_a_bare_text():
    assert str(cite(Document("letter-3", ("Dear sir",)), 0, 8)) == "letter-3"


def test_a_shortened_quotation_is_cited_at_its_own_place_and_keeps_the_original_spelling():
    corpus, whole = plays().corpus, selection.as_quotation(plays(), 7)
    text = corpus.passage_text(7)
    (short,) = shortenings(corpus, whole, text[66:].upper().replace(" ", "\n "))
    assert (short.words, citation_of(corpus, short).place) == (text[66:].strip(), "Act 2, Scene 1")
    with pytest.raises(InputError, match="do not stand together"):
        shortenings(corpus, whole, "words of my own")


def test_quotations_follow_corrections_into_the_table_and_the_report(tmp_path):
    quotation, figure = selection.as_quotation(plays(), 7, 0), KeptFigure("gap", "The gap.", "<svg/>", "")
    annotations = Annotations(
        edits=MetadataEdits((Edit("", {"author": {"play1#s7": "Gottsched"}}),)), figures=(figure,)
    )
    annotations = annotations.with_quotation(quotation).with_quotation(replace(quotation, topic="another"))
    result = plays().with_annotations(annotations)
    ((text, citation),) = result_table(result, "quotations")[["text", "citation"]].to_numpy()
    assert text == result.corpus.passage_text(7) and citation.startswith("Gottsched, Title 1 (1756), Act 1, Scene 1 –")
    export_result(result, tmp_path, extras="report")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert text in report and citation in report and "<figcaption>The gap." in report


def test_a_quotation_keeps_its_words_when_its_document_is_read_otherwise_or_left_out():
    (quotation,) = shortenings(plays().corpus, selection.as_quotation(plays(), 7), plays().corpus.passage_text(7)[:29])
    moved = with_documents(plays(), lambda _, each: replace(each, texts=("." * 60 + each.texts[0],)))
    gone = with_documents(plays(), lambda number, each: replace(each, id=str(number)))
    assert citation_of(moved.corpus, quotation).place == "Act 2, Scene 1"
    assert str(citation_of(gone.corpus, quotation)) == "Author 0, Title 1 (1756), Act 1, Scene 1, Speaker 7"


def test_the_cap_counts_works_and_comes_after_the_search():
    assert len({each // 6 for each in selection.strongest_passages(plays(), 0, 99, 1)}) == 24
    having = [each for each in range(144) if "en1_9 " in plays().corpus.passage_text(each) + " "]
    found = selection.strongest_passages(plays(), 0, 99, 1, words="EN1_9")
    assert set(found) <= set(having) and len(found) == len({each // 6 for each in having}) > 1


def test_the_parts_of_a_long_passage_spell_all_of_it():
    texts = [" ".join(f"w{n % 50}" for n in range(length)) for length in (3200, 1500, 40)]
    result = fit(corpus_of(*texts, passage_words=0), Settings(model="disc", preset="random", topics=2, sweeps=1))
    assert [selection.part_count(result.corpus, passage) for passage in range(3)] == [3, 1, 1]
    parts = [selection.passage_pieces(result, 0, 0, selection.PART, part) for part in range(3)]
    assert "".join(piece.text for part in parts for piece in part) == texts[0]
    assert np.bincount([selection.part_of(result.corpus, token) for token in range(3200)]).tolist() == [1500, 1500, 200]
