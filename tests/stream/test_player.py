"""Playing a corpus: order, snapshots, the result, going on, and saved state."""

from dataclasses import fields, replace
from itertools import pairwise

import numpy as np
import pytest

from mixlda_core.analysis.groups.trends import by_date
from mixlda_core.analysis.passages.selection import passage_pieces, strongest_passages
from mixlda_core.analysis.topics.diagnostics import topic_measures
from mixlda_core.analysis.topics.streams import saved_stream, stream_notices, stream_snapshots, stream_words
from mixlda_core.analysis.words.evidence import explain_token
from mixlda_core.corpus import CorpusOptions, build_corpus, select_passages
from mixlda_core.fitting.streams import StreamPlayer, extend, infer_stream
from mixlda_core.measures.coherence import Reference
from mixlda_core.model.topics import TopicNote
from mixlda_core.reading.records import Collection, Document
from mixlda_core.stream import VOCABULARIES, StreamModel, budget, stream_corpus, trace
from mixlda_core.stream.state import StreamCheckpoint
from mixlda_core.support.errors import InputError
from tests.stream.dated import ENGLISH, SETTINGS, THEMES, collection_of, letters, player_of
from tests.support import with_fitted, with_notes


@pytest.fixture(scope="module")
def result():
    return player_of(letters()).run()


def arrays_of(result):
    checkpoint = result.fitted.checkpoint
    return {
        **checkpoint.learner,
        "order": checkpoint.order,
        "top_words": checkpoint.top_words,
        "measures": checkpoint.measures,
    }


def with_arrays(result, arrays):
    own = [arrays.pop(name, np.zeros(0)) for name in ("order", "top_words", "measures")]
    return with_fitted(result, checkpoint=StreamCheckpoint(*own, arrays))


def assert_same_model(first, second):
    for name in ("word_counts", "passage_counts", "assignments"):
        np.testing.assert_array_equal(getattr(first.fitted, name), getattr(second.fitted, name), strict=True)
    assert arrays_of(first).keys() == arrays_of(second).keys()
    for name, array in arrays_of(first).items():
        np.testing.assert_array_equal(array, arrays_of(second)[name], strict=True)
    assert first.corpus.documents == second.corpus.documents
    for field in fields(first.corpus):
        if field.name not in ("collection", "options"):
            pair = (getattr(each.corpus, field.name) for each in (first, second))
            np.testing.assert_array_equal(*pair, strict=True)


def test_date_order_does_not_depend_on_file_order_and_file_order_does(result):
    backwards = letters()[::-1]
    assert stream_snapshots(player_of(backwards).run()) == stream_snapshots(result)
    assert [each.date for each in stream_snapshots(result)] == [*map(str, range(1807, 1896, 8)), "1899"]
    assert stream_snapshots(player_of(backwards, order="file").run())[0].date == "1892"


def test_nothing_looks_ahead():
    options = CorpusOptions(language="en", min_count=3, phrases=True, drop_names=True, max_passage_share=0.3)
    early, whole = (player_of(letters()[:count], options, truncation=12).run() for count in (48, 100))
    assert stream_snapshots(early) == stream_snapshots(whole)[:6]
    assert "the minimum count, the largest share of passages, phrases, dropping names" in stream_notices(whole)[0]


def test_a_corpus_that_looks_ahead_is_refused():
    with pytest.raises(InputError, match="stream_corpus"):
        StreamPlayer(build_corpus(collection_of(letters()), replace(ENGLISH, min_count=2)), SETTINGS)


def test_a_new_word_is_marked_when_it_enters_and_not_before(result):
    snapshots = stream_snapshots(result)
    topic = result.fitted.word_counts[result.corpus.vocabulary.index("railway")].argmax()
    first = next(each for each in snapshots if "railway" in each.top_words[topic])
    assert "1850" <= first.date <= "1863"
    assert "railway" in first.entering[topic] and "railway" in first.newcomers[topic]
    before = snapshots[first.batch - 2]
    assert set(first.leaving[topic]) == set(before.top_words[topic]) - set(first.top_words[topic]) != set()
    for last, now in pairwise(snapshots):
        is_top = "railway" in now.top_words[topic]
        assert ("railway" in now.newcomers[topic]) == (is_top and now.batch < first.batch + 5)
        assert ("railway" in now.entering[topic]) == (is_top and "railway" not in last.top_words[topic])
    assert "railway" in snapshots[-1].top_words[topic] and "railway" not in snapshots[-1].newcomers[topic]
    assert not any(snapshots[0].newcomers + snapshots[0].entering + snapshots[0].leaving)


def test_the_measures_of_a_batch(monkeypatch):
    monkeypatch.setattr(trace, "RECENT_PASSAGES", 64)
    result = player_of(letters()).run()
    corpus, snapshot = result.corpus, stream_snapshots(result)[9]
    words = [corpus.document_words(document) for document in range(80)]
    opening = set().union(*words[:8])
    assert snapshot.passages == 80 and snapshot.vocabulary_size == len(set().union(*words))
    assert snapshot.missed_share == np.mean([word not in opening for each in words[72:] for word in each])
    recent = Reference(select_passages(corpus, np.arange(16, 80)))
    assert snapshot.npmi == pytest.approx(np.nanmean(recent.npmi(snapshot.top_words)))
    assert 2 < snapshot.effective_topics < 4


def test_the_player_and_the_python_api_give_the_same_numbers(result):
    documents = [result.corpus.document_words(document) for document in range(100)]
    model = StreamModel(SETTINGS).partial_fit(documents)
    assert model.top_words() == result.top_words() == list(map(list, stream_snapshots(result)[-1].top_words))
    assert model.transform(documents) == pytest.approx(result.document_shares, abs=1e-6)


def test_analysis_works_on_the_final_model(result):
    corpus = result.corpus
    railway = int(result.fitted.word_counts[corpus.vocabulary.index("railway")].argmax())
    assert result.fitted.passage_counts.sum(axis=1) == pytest.approx(corpus.passage_lengths)
    assert result.fitted.word_counts.sum(axis=0) == pytest.approx(result.fitted.passage_counts.sum(axis=0), rel=1e-4)
    trend = by_date(result, "25 years").shares[:, railway]
    assert trend[2:].min() > trend[:2].max() + 0.1
    piece = passage_pieces(result, strongest_passages(result, railway)[0])[1]
    assert (piece.text, piece.topic) == ("railway", railway)
    assert explain_token(result, piece.token).probability.argmax() == railway
    assert topic_measures(result)["warning"][railway] == ""


@pytest.mark.parametrize("vocabulary", VOCABULARIES)
@pytest.mark.parametrize("cuts", [(5, 6), (48, 61)])
def test_adding_documents_equals_one_unbroken_stream(vocabulary, cuts):
    changes = {
        "vocabulary": vocabulary,
        "dictionary": THEMES[0] + THEMES[2],
        "hash_buckets": 40,
        "truncation": 12,
    }
    documents = letters()
    parts = player_of(documents[: cuts[0]], **changes).run()
    for added in (documents[cuts[0] : cuts[1]], documents[cuts[1] :]):
        player = extend(replace(parts), collection_of(added))
        parts = player.run()
    unbroken = player_of(documents, **changes)
    assert_same_model(parts, unbroken.run())
    assert player.history == unbroken.history == list(stream_snapshots(parts))


def test_a_stopped_stream_has_a_result_and_goes_on_with_its_labels(result):
    player = player_of(letters())
    with pytest.raises(InputError, match="at least one batch"):
        player.result()
    player.step()
    stopped = with_notes(player.result(), [TopicNote(label) for label in "abcd"])
    assert "stopped after batch 1 of 13" in stream_notices(stopped)[0]
    assert not np.isnan(stopped.document_shares).any()
    for finished in (StreamPlayer.resume(stopped).run(), StreamPlayer.resume(stopped).run()):
        assert_same_model(finished, result)
        assert finished.labels == list("abcd")
    assert_same_model(player.run(), result)
    with pytest.raises(InputError, match="played to its end"):
        player.step()


def test_added_documents_keep_distinct_ids_and_are_told_of(result):
    longer = extend(result, collection_of(letters()[:3])).run()
    assert longer.corpus.documents[100].id == "letter 1800 (2)"
    repeated, older = stream_notices(longer)
    assert "already held 3" in repeated and "older than some already played: 3" in older


def test_new_documents_are_placed_as_the_stream_placed_its_own(result):
    added = [*letters()[50:53], Document("strange", ("Telegraph cables",))]
    corpus, shares = infer_stream(result, collection_of(added))
    assert corpus.passage_count == 4 and np.isnan(shares[3]).all()
    assert shares[:3] == pytest.approx(result.passage_shares[50:53], abs=1e-6)


@pytest.mark.parametrize(
    ("language", "texts", "word"),
    [
        ("ru", ("Корабль парус якорь", "Паровоз вокзал туннель"), "паровоз"),
        ("ar", ("سفينة شراع مرساة", "قطار محطة نفق"), "قطار"),
        ("zh", ("帆船海洋港口", "铁路车站隧道"), "隧道"),
    ],
)
def test_any_alphabet(language, texts, word):
    documents = [Document(str(year), (texts[year >= 1850],), date=str(year)) for year in range(1800, 1900)]
    result = player_of(documents, CorpusOptions(language=language), base_distribution="seen-words").run()
    assert stream_words(result).query("word == @word")["date"].min() == "1855"


def test_a_dictionary_matches_in_any_letter_case_and_must_match_something():
    result = player_of(letters(), vocabulary="dictionary", dictionary=["Ship", "RAILWAY "]).run()
    assert set(stream_words(result)["word"]) == {"ship", "railway"}
    with pytest.raises(InputError, match="No word of the dictionary"):
        player_of(letters(), vocabulary="dictionary", dictionary=["Schiff"])


def test_a_paired_collection_is_followed_in_one_language():
    pairs = Collection("pairs", (Document("a", ("ship sail tide mast", "barco vela marea ancla")),), ("en", "es"))
    assert "ship" in stream_corpus(pairs).vocabulary
    spanish = stream_corpus(pairs, CorpusOptions(language="Spanish"))
    assert spanish.vocabulary == ("ancla", "barco", "marea", "vela")
    result = extend(StreamPlayer(spanish, replace(SETTINGS, topics=2)).run(), pairs).run()
    assert result.corpus.vocabulary == spanish.vocabulary
    assert "Of en, es, it follows es" in stream_notices(result)[0]
    with pytest.raises(InputError, match="cannot follow 'de'"):
        stream_corpus(pairs, CorpusOptions(language="de"))


def test_size_limits(monkeypatch):
    with pytest.raises(InputError, match="more than this corpus can bear"):
        player_of(letters()[:2], topics=100)
    monkeypatch.setattr(budget, "MAX_HISTORY_CELLS", 40)
    with pytest.raises(InputError, match="batches of 10 passages or more"):
        player_of(letters())
    assert player_of(letters(), batch_size=10).steps_planned == 10
    monkeypatch.setattr(budget, "MAX_CELLS", 700)
    with pytest.raises(InputError, match="3 topics or fewer"):
        player_of(letters())


@pytest.mark.parametrize(
    "damage",
    [
        lambda a: None,
        lambda a: a[:-1],
        lambda a: a[None],
        lambda a: a.astype(complex),
        lambda a: a.astype(str),
    ],
)
def test_a_missing_short_or_mistyped_array_is_refused(damage):
    result = player_of(letters(), vocabulary="hashed").run()
    saved_stream(result)
    for name, array in arrays_of(result).items():
        state = {key: value for key, value in {**arrays_of(result), name: damage(array)}.items() if value is not None}
        with pytest.raises(ValueError, match="cannot be used"):
            saved_stream(with_arrays(result, state))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, value) for name in ("order", "top_words", "list_slots", "list_lengths") for value in (-2, 10**6)),
        ("list_counts", np.nan),
        ("list_counts", -1),
        ("measures", np.inf),
        ("words_bytes", 255),
        ("words_bytes", ord("#")),
        ("words_offsets", 3),
        ("updates", -9),
    ],
)
def test_an_impossible_value_is_refused(result, name, value):
    array = arrays_of(result)[name].copy()
    array.flat[0] = value
    with pytest.raises(ValueError, match="cannot be used"):
        saved_stream(with_arrays(result, {**arrays_of(result), name: array}))
