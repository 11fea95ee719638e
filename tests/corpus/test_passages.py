"""Passages, offsets into the original, and corpora derived from another."""

import re
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mixlda_core.corpus import CorpusOptions, draft_corpus, prepare_like, preview_passage, select_passages
from mixlda_core.corpus.words import tokens
from mixlda_core.corpus.words.spelling import normalise
from mixlda_core.reading.records import Collection, Document
from tests.reading.files import SEEDED, load, read

PIECES = [
    *(
        "ship",
        "Sea",
        "the",
        "Koͤnig",
        "Geſetz",
        "ﬁsh",
        "İz",
        "किसान",
        "كَتَبَ",
        "农民在田里",
        "𐐀𐐨",
        "😀",
        "we’ll",
    ),
    *(
        "l'",
        "Mr.",
        "1848",
        "www.a.org",
        "-\n",
        "¬\n",
        "\u00ad",
        "\u0301",
        "\u200d",
        "\x1c",
        "\u00a0",
        "“",
        "_",
    ),
    *(" ", " ", " ", " ", ". ", ", ", "\n", "\n\n"),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text(max_size=40)
CUTS = st.fixed_dictionaries(
    {"passage_mode": st.sampled_from(["length", "paragraph"]), "passage_words": st.integers(1, 8)}
)


def drafted(documents, **options):
    records = tuple(Document(str(number), texts) for number, texts in enumerate(documents))
    return draft_corpus(Collection("test", records, ("en", "de")), CorpusOptions(**options))


def rare_words(corpus):
    return [(passage, corpus.rare_vocabulary[word]) for passage, word in corpus.rare_tokens.tolist()]


@SEEDED
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3), CUTS)
def test_offsets_point_at_the_original_word(documents, cuts):
    corpus = drafted(documents, **cuts)
    for word, passage, (start, end) in zip(corpus.token_word, corpus.token_passage, corpus.token_spans, strict=True):
        side = corpus.word_language[word]
        original = documents[corpus.passage_document[passage]][side][start:end]
        unbroken = re.sub(r"[-‐⸗¬\u00ad]\s*", "", original)
        assert normalise(unbroken, corpus.languages[side]) == corpus.vocabulary[word]
        assert corpus.passage_spans[passage, side, 0] <= start < end <= corpus.passage_spans[passage, side, 1]


@SEEDED
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3), CUTS)
def test_passages_lose_no_word_and_no_character(documents, cuts):
    cut, whole = drafted(documents, **cuts), drafted(documents, passage_words=0)
    for index, texts in enumerate(documents):
        assert sorted(cut.document_words(index)) == sorted(whole.document_words(index))
        own = np.flatnonzero(cut.passage_document == index)
        assert tuple("".join(cut.passage_text(passage, side) for passage in own) for side in (0, 1)) == texts


@SEEDED
@given(st.tuples(TEXTS, TEXTS), CUTS)
def test_the_preview_agrees_with_the_corpus(texts, cuts):
    corpus = drafted([texts], min_count=2, **cuts)
    fates = (preview_passage(corpus, p, side) for p in range(corpus.passage_count) for side in (0, 1))
    assert [fate.word for each in fates for fate in each if not fate.reason] == corpus.document_words(0)


def test_a_short_tail_joins_the_passage_before():
    corpus = load({"a.txt": "ship " * 50, "b.txt": "sea " * 2050}, passage_words=1000)
    assert corpus.passage_lengths.tolist() == [50, 1000, 1050]
    assert corpus.passage_document.tolist() == [0, 1, 1]
    assert corpus.passage_positions.tolist() == [1, 1, 2]


def test_long_texts_are_cut_at_sentence_ends_unasked():
    sentence = "“Ships sail past Mr. Lee daily,” farmers say loudly. "
    corpus = load({"long.txt": sentence * 120, "short.txt": sentence * 50})
    assert np.bincount(corpus.passage_document).tolist() == [4, 1]
    assert all(corpus.passage_text(passage).startswith("“Ships") for passage in range(5))


@pytest.mark.parametrize("text", ["Ship\nsails.\n\nSea.\n\nFarm mill.", "Ship sails.\nSea.\nFarm mill."])
def test_paragraphs(text):
    assert load({"a.txt": text}, passage_mode="paragraph").passage_lengths.tolist() == [2, 1, 2]
    assert load({"a.txt": text}, passage_mode="paragraph", passage_words=2).passage_lengths.tolist() == [2, 3]


def test_batches_do_not_show(monkeypatch):
    texts = ["Ship sails. Mr. Lee far-\nmed.\n\nSea, mill " * 9, "", "gull"]
    whole = tokens.tokenize(texts, "en", CorpusOptions())
    monkeypatch.setattr(tokens, "BATCH_CHARACTERS", 7)
    batched = tokens.tokenize(texts, "en", CorpusOptions())
    assert batched.spellings == whole.spellings
    for field in ("spelling", "spans", "gaps", "offsets"):
        assert np.array_equal(getattr(batched, field), getattr(whole, field))


UNGUARDED_SCRIPT = """
from concurrent.futures import ThreadPoolExecutor
from mixlda_core.corpus import load_corpus
from mixlda_core.corpus.words import tokens, workers

print("started")
alone = load_corpus("sample:teaching")
tokens.BATCH_CHARACTERS, tokens.PARALLEL_CHARACTERS, workers.core_count = 300, 0, lambda: 2
tokens.find_words = None  # only a worker process can still find words
shared = ThreadPoolExecutor().submit(load_corpus, "sample:teaching").result()
print(all((getattr(alone, name) == getattr(shared, name)).all() for name in ("token_word", "token_spans")))
"""


def test_workers_give_the_same_tokens_from_a_thread_of_an_unguarded_script(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(UNGUARDED_SCRIPT)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120, check=False)
    assert (done.stdout.split(), done.stderr) == (["started", "True"], "")


def test_new_documents_get_the_trained_vocabulary_and_cleaning():
    trained = load({"a.txt": "ship sea farm mill"}, extra_stop_words=["mill"], replacements={"boat": "ship"})
    new = prepare_like(read({"x.txt": "The boat, a gull, a mill, the sea", "y.txt": "crab"}), trained)
    assert new.vocabulary == trained.vocabulary
    assert [new.document_words(index) for index in (0, 1)] == [["ship", "sea"], []]
    assert rare_words(new) == [(0, "gull"), (1, "crab")]


def test_preparing_the_same_documents_changes_nothing():
    files = {
        "a.txt": "Then Ahab saw New York, gulls, crabs, ships, nets. " * 9 + "Kelp.",
        "b.txt": "steam engine, " * 6,
    }
    trained = load(files, phrases=True, drop_names=True, min_count=2, passage_words=20)
    again = prepare_like(read(files), trained)
    assert "steam_engine" in trained.vocabulary and "ahab" not in trained.vocabulary
    for field in ("token_word", "token_spans", "passage_offsets", "rare_tokens"):
        assert np.array_equal(getattr(again, field), getattr(trained, field))


def test_selected_passages_keep_their_text_and_set_rare_words_aside():
    corpus = load({"a.txt": "ship sea gull", "b.txt": "farm farm sea", "c.txt": "ship ship"}, min_count=2)
    part = select_passages(corpus, np.array([0, 2]), min_count=2)
    assert part.vocabulary == ("ship",)
    assert [b - a for a, b in pairwise(part.passage_offsets)] == [1, 2]
    assert part.passage_text(1) == "ship ship"
    assert rare_words(part) == [(0, "gull"), (0, "sea")]
    with pytest.raises(ValueError, match="ascending"):
        select_passages(corpus, np.array([2, 0]))
