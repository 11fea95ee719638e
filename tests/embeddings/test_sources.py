import threading

import httpx2
import huggingface_hub
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from mixlda_core import InputError, Settings, fit
from mixlda_core.embeddings.prepare import prepare_embeddings
from mixlda_core.embeddings.records import WordVectors
from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.embeddings.sources import choose_source, load_vectors
from mixlda_core.support.threads import serial_blas
from tests.support import corpus_of, planted, planted_topic, planted_vectors


def nearest(vectors):
    cosines = unit_rows(vectors) @ unit_rows(vectors).T
    np.fill_diagonal(cosines, -1)
    return cosines.argmax(axis=1)


def test_english_vectors_know_meanings_and_phrases():
    corpus = corpus_of("ship boat king queen united_states america 河")
    found = load_vectors(corpus, "auto").matrix
    neighbours = dict(zip(corpus.vocabulary, np.array(corpus.vocabulary)[nearest(found)], strict=True))
    assert [neighbours[word] for word in ("ship", "queen", "united_states")] == ["boat", "king", "america"]
    assert not found[corpus.vocabulary.index("河")].any()


def test_auto_learns_vectors_for_other_languages():
    assert choose_source(corpus_of("a b", language="de"), "auto") == "corpus"


def test_vectors_learned_over_pairs_align_the_languages():
    corpus = planted(languages=("en", "es"))
    vectors, topics = prepare_embeddings(corpus, None, 3).vectors, np.array(list(map(planted_topic, corpus.vocabulary)))
    english, spanish = corpus.words_of(0), corpus.words_of(1)
    across = (unit_rows(vectors[english]) @ unit_rows(vectors[spanish]).T).argmax(axis=1)
    np.testing.assert_array_equal(topics[spanish][across], topics[english])


def test_reduced_vectors_are_centred_unwhitened_and_capped_by_rank():
    corpus = corpus_of("a b c d e", "a b", "c d e")
    matrix = np.random.default_rng(0).normal(size=(5, 30)).astype(np.float32)
    reduced = prepare_embeddings(corpus, WordVectors("mine", dict(corpus.word_index), matrix), 24).vectors
    expected = unit_rows(matrix) - unit_rows(matrix).mean(axis=0)
    assert reduced.shape == (5, 4)
    np.testing.assert_allclose(reduced @ reduced.T, expected @ expected.T, atol=1e-5)


def test_coverage_lists_the_commonest_words_without_a_vector(tmp_path):
    (tmp_path / "v.txt").write_text("a 1 0\nb 0 1\n")
    corpus = corpus_of("a b c d d", "a d d c b")
    result = fit(corpus, Settings(topics=2, sweeps=2, preset="guided", embeddings=tmp_path / "v.txt"))
    coverage = result.fitted.embeddings.coverage(corpus)
    assert (coverage.words, coverage.tokens, coverage.missing) == (0.5, 0.4, ("d", "c"))
    assert "Only 40% of the tokens" in result.fitted.embeddings.notices[0]
    assert result.fitted.word_counts.sum() == 10


def test_no_word_with_a_vector_says_what_to_change(tmp_path):
    (tmp_path / "v.txt").write_text("x 1 0\ny 0 1\n")
    with pytest.raises(InputError, match=r"No word .* has a vector in v\.txt\. Choose"):
        fit(corpus_of("a b a b"), Settings(topics=2, embeddings=tmp_path / "v.txt"))


@pytest.mark.parametrize("aligned", [True, False])
def test_files_in_different_spaces_bring_a_warning(tmp_path, aligned):
    corpus = planted(topics=8, languages=("en", "es"))
    matrix = planted_vectors(corpus).matrix
    for side, code in enumerate(corpus.languages):
        words = corpus.words_of(side)
        rows = matrix[words] if aligned or code == "en" else matrix[words, ::-1]
        lines = (f"{word} {' '.join(map(str, row))}" for word, row in zip(corpus.vocabulary[words], rows, strict=True))
        (tmp_path / code).write_text("\n".join(lines))
    given = load_vectors(corpus, f"en={tmp_path / 'en'},es={tmp_path / 'es'}")
    assert any("not to share" in text for text in prepare_embeddings(corpus, given, 8).notices) != aligned


def test_offline_the_multilingual_source_says_what_to_do(monkeypatch):
    def offline(*_, **__):
        raise httpx2.ConnectError("no network")

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(InputError, match="corpus embeddings, which work offline"):
        load_vectors(corpus_of("a b"), "multilingual")


def test_any_thread_can_hold_blas_to_one_core():
    seen = []

    def look():
        with serial_blas():
            seen.append({each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"})

    with threadpool_limits(2, "blas"):
        look()
        (other := threading.Thread(target=look)).start()
        other.join()
    assert seen[0] == seen[1] <= {1}
