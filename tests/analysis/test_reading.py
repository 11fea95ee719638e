from dataclasses import replace

import numpy as np
import pytest

from mixlda_core import Settings, fit, infer
from mixlda_core.analysis.passages.inference import counterparts, retrieval_accuracy, translation_standing
from mixlda_core.analysis.passages.selection import passage_pieces, strongest_passages
from mixlda_core.analysis.topics.diagnostics import related_topics, relevant_words, topic_map, topic_measures
from mixlda_core.analysis.words.evidence import explain_token
from mixlda_core.corpus.explain import find_words
from mixlda_core.fitting import prepare_fit, resume_fit, start_fit
from mixlda_core.reading.options import Upload
from tests.support import corpus_of, embeddings_of, planted, with_fitted

PLAIN = Settings(model="disc", preset="random", topics=2, sweeps=60)


def topic_of(result, word):
    return int(result.fitted.word_counts[find_words(result.corpus, [word])[0]].argmax())


def test_pieces_spell_the_passage_and_point_at_its_tokens(bilingual):
    corpus = bilingual.corpus
    for side in (0, 1):
        pieces = passage_pieces(bilingual, 3, side)
        assert "".join(piece.text for piece in pieces) == corpus.passage_text(3, side)
        words = [piece for piece in pieces if piece.token >= 0]
        assert words and all(corpus.vocabulary[corpus.token_word[each.token]] == each.text.lower() for each in words)


def test_strongest_passages_are_on_the_theme_and_capped_for_each_work(town):
    river = topic_of(town, "River")
    assert {town.corpus.documents[each].metadata["theme"] for each in strongest_passages(town, river, 5)} == {"river"}
    two_works = with_fitted(
        town, corpus=replace(town.corpus, passage_document=np.arange(town.corpus.passage_count) // 20)
    )
    assert sorted(np.array(strongest_passages(two_works, river, 10, 2)) // 20) == [0, 0, 1, 1]


def test_strongest_passages_are_in_the_order_of_their_shares_without_the_very_short():
    result = fit(planted(topics=2, documents=4), PLAIN)
    counts = np.array([[12, 4], [70, 30], [2, 0], [30, 3]], np.float32)
    result = with_fitted(result, passage_counts=counts, passage_prior=0 * counts)
    assert strongest_passages(result, 0) == [3, 0, 1]
    assert strongest_passages(result, 0, documents=np.array([2])) == [2]


def test_with_these_words_is_the_one_search():
    result = fit(corpus_of("that what sea", "hat sea", "hatter cow", "old hat cow"), PLAIN)
    result = with_fitted(result, passage_counts=np.ones((4, 2), np.float32))
    found = {query: sorted(strongest_passages(result, 0, words=query)) for query in ("hat", "hat*", "old hat, what")}
    assert found == {"hat": [1, 3], "hat*": [1, 2, 3], "old hat, what": [0, 3]}


@pytest.mark.parametrize("model", ["adap", "smix", "gaus", "disc"])
def test_why_this_topic_shows_the_samplers_own_probabilities(model):
    corpus = planted(topics=3, documents=12, length=8, words=4)
    chosen = Settings(model=model, preset="random", topics=3, sweeps=2, engine="exact")
    sampler = start_fit(
        prepare_fit(corpus, chosen, embeddings_of(corpus, missing=[corpus.vocabulary[corpus.token_word[1]]]))
    )
    result = sampler.run()
    for token in range(3):
        engine = resume_fit(result, 1).engine
        randoms = (np.random.default_rng(seed) for seed in range(600 if model == "adap" else 1))
        weights = np.mean([engine.redraw(token, token + 1, random) for random in randoms], axis=0)
        shown = explain_token(result, token).probability
        np.testing.assert_allclose(shown, weights / weights.sum(), atol=0.02 if model == "adap" else 1e-4)


def test_relevance_moves_from_frequent_to_distinctive_words():
    result = fit(corpus_of(*["all all all sea ship", "all all all cow farm"] * 20), PLAIN)
    counts = np.array([[60, 60], [0, 20], [0, 20], [20, 0], [20, 0]], np.float32)
    result = with_fitted(result, word_counts=counts)
    assert relevant_words(result, 0, 1, 3)["word"].tolist() == ["all", "sea", "ship"]
    assert relevant_words(result, 0, 0, 3)["word"].tolist() == ["sea", "ship", "all"]
    assert related_topics(result, 0) == [1] and topic_map(result).shape == (2, 2)


def test_the_map_puts_like_topics_together():
    result = fit(corpus_of("sea ship", "cow farm"), PLAIN)
    words = np.array([[9, 5, 0, 0], [5, 9, 0, 0], [0, 0, 9, 5], [0, 0, 5, 9]], np.float32)
    passages = np.array([[9, 9, 0, 0], [0, 0, 9, 9]], np.float32)
    places = topic_map(with_fitted(result, word_counts=words, passage_counts=passages))
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    assert max(apart[0, 1], apart[2, 3]) < 0.1 * apart[:2, 2:].min()


def test_a_topic_of_one_work_is_flagged():
    result = fit(corpus_of("ahab whale " * 20, *["tea ball dance letter"] * 40), PLAIN)
    measures = topic_measures(result).iloc[topic_of(result, "ahab")]
    assert (measures["warning"], measures["main_document"]) == ("mostly one work", "d0")
    assert topic_measures(result)["warning"][topic_of(result, "tea")] != "mostly one work"


def test_new_documents_go_to_their_topics(town):
    texts = {"a.txt": b"The judge and the jury heard the trial.", "b.txt": b"And so it was."}
    table = infer(town, *(Upload(name, text) for name, text in texts.items())).filter(like="topic_")
    assert table.iloc[0].argmax() == topic_of(town, "judge") and table.iloc[1].isna().all()


def test_counterparts_share_the_passages_theme(bilingual):
    themes = [document.metadata["theme"] for document in bilingual.corpus.documents]
    assert {themes[passage] for passage, _ in counterparts(bilingual, 0, 0, 1, 3)} == {themes[0]}
    for passage in range(len(themes)):
        ranked = [other for other, _ in counterparts(bilingual, passage, 0, 1, len(themes))]
        assert translation_standing(bilingual, passage, 0, 1).place == ranked.index(passage) + 1


def test_retrieval_needs_the_translations_to_match():
    result = fit(planted(languages=("en", "es")), replace(PLAIN, topics=4))
    pairs = [(f"en{topic}_0 en{topic}_1", f"es{topic}_0 es{topic}_2") for topic in range(4)]
    shifted = [(first, pairs[number - 1][1]) for number, (first, _) in enumerate(pairs)]
    assert retrieval_accuracy(result, corpus_of(*pairs, languages=("en", "es"))) == 1
    assert retrieval_accuracy(result, corpus_of(*shifted, languages=("en", "es"))) == 0
