"""The sentence encoder: its layers, its cache, what "auto" makes of it, and what it does for topics."""

import socket
from dataclasses import replace

import numpy as np
import pytest
from huggingface_hub import constants
from scipy.special import erf, softmax
from sklearn.metrics import normalized_mutual_info_score

from mixlda_core import InputError, Settings, fit, infer, load_corpus, open_project, revise, save_project
from mixlda_core.api import inferred_tables
from mixlda_core.comparison.trials import without_texts
from mixlda_core.corpus import CorpusOptions, build_corpus, select_passages
from mixlda_core.embeddings import encoding, encoding_cache, transformer
from mixlda_core.embeddings.automatic import suited_encoder
from mixlda_core.embeddings.encoders import ENCODERS, ENGLISH_ENCODER
from mixlda_core.embeddings.encoding import encode_corpus, encode_texts
from mixlda_core.embeddings.pretrained import multilingual_vectors
from mixlda_core.export.commands import commands_text
from mixlda_core.export.methods import methods_paragraph, run_record
from mixlda_core.fitting import prepare_fit
from mixlda_core.fitting.prepare import pretrained_vectors
from mixlda_core.projects.store import ProjectStore
from mixlda_core.reading.options import Upload
from mixlda_core.reading.records import Collection, Document
from mixlda_core.support.progress import silent
from mixlda_ui.state.downloads import keep_download_answer
from mixlda_ui.state.room import Room
from mixlda_ui.state.vectors import VectorSources
from tests.embeddings.tiny_encoder import PIECES, SUBJECTS, install, sentences, tensors

SETTINGS = Settings(topics=SUBJECTS, sweeps=20, dimensions=6)
FIRST_HALF, SECOND_HALF = slice(300), slice(300, None)


def collection_of(texts):
    return Collection("test", tuple(Document(f"d{number}", (text,)) for number, text in enumerate(texts)))


def corpus_of(texts, language="en", **options):
    return build_corpus(collection_of(texts), CorpusOptions(language=language, **options))


def match(shares):
    return normalized_mutual_info_score(np.arange(len(shares)) % SUBJECTS, np.asarray(shares).argmax(axis=1))


CORPUS = corpus_of(sentences(part=FIRST_HALF))


@pytest.fixture
def encoded(tmp_path, monkeypatch):
    """Has both encoders downloaded, and lists the texts' pieces as they are encoded."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(encoding_cache, "is_writable", True)
    for encoder in ENCODERS.values():
        install(tmp_path / "hub", encoder.model)
    seen, run = [], encoding.mean_outputs
    monkeypatch.setattr(encoding, "mean_outputs", lambda *given: seen.extend(given[2]) or run(*given))
    return seen


def plain_bert(pieces):
    """The same network, written out in NumPy."""
    weights = tensors()

    def linear(rows, name):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def normalised(rows, name):
        rows = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
        return rows * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = weights["embeddings.word_embeddings.weight"][pieces] + weights["embeddings.token_type_embeddings.weight"][0]
    rows = normalised(rows + weights["embeddings.position_embeddings.weight"][: len(pieces)], "embeddings")
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        query, key, value = (
            linear(rows, f"{layer}.attention.self.{name}").reshape(len(rows), 12, -1).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(1, 2) / np.sqrt(key.shape[2]), axis=2)
        heard = (attention @ value).swapaxes(0, 1).reshape(rows.shape)
        rows = normalised(rows + linear(heard, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        inner = linear(rows, f"{layer}.intermediate.dense")
        inner = inner * (1 + erf(inner / np.sqrt(2))) / 2
        rows = normalised(rows + linear(inner, f"{layer}.output.dense"), f"{layer}.output")
    return rows.mean(axis=0) / np.linalg.norm(rows.mean(axis=0))


@pytest.mark.parametrize("fewest, least_cosine", [(999, 0.9995), (0, 0.98)], ids=["float32", "int8"])
def test_the_layers_are_berts_and_a_long_text_is_read_up_to_the_limit(encoded, monkeypatch, fewest, least_cosine):
    monkeypatch.setattr(transformer, "FEWEST_ROUNDED_PIECES", fewest)
    texts = [sentences(1, words=words)[0] for words in (1, 7, 400)]
    expected = [plain_bert([0, *map(PIECES.index, text.split()[:254]), 2]) for text in texts]
    assert (encode_texts(ENGLISH_ENCODER, texts) * np.array(expected)).sum(axis=1).min() > least_cosine
    assert len(encoded[-1]) == 256


def test_a_text_has_one_encoding_whatever_comes_with_it(encoded):
    texts = [*sentences(9), *sentences(3, words=40)]
    together = encode_texts(ENGLISH_ENCODER, texts)
    encoding_cache.cache_path().unlink()
    np.testing.assert_array_equal(encode_texts(ENGLISH_ENCODER, texts[4:5]), together[4:5])


@pytest.mark.parametrize("language, source", [("en", "english-encoder"), ("de", "multilingual")])
def test_subjects_are_found_in_sentences_that_share_no_words_and_the_encoder_is_named(encoded, language, source):
    corpus = corpus_of(sentences(), language)
    result = fit(corpus, SETTINGS)
    assert match(result.document_shares) > 0.9
    assert match(fit(corpus, replace(SETTINGS, embeddings="corpus")).document_shares) < 0.5
    assert run_record(result)["embeddings"]["encoder"] == ENCODERS[source].model
    assert f"--embeddings {source}" in commands_text(result) and ENCODERS[source].model in methods_paragraph(result)
    assert not result.fitted.embeddings.notices


def test_key_words_of_short_texts_leave_out_words_of_another_meaning(encoded):
    texts = sentences(part=slice(20))
    fitted = (result := fit(corpus_of(texts, "de"), SETTINGS)).fitted
    first = fitted.key_word_ids()[0, 0]
    estranged = fitted.embeddings.word_meanings.copy()
    estranged[first] = estranged[fitted.key_word_ids()[1, 0]]
    changed = replace(fitted, embeddings=replace(fitted.embeddings, word_meanings=estranged))
    assert first in changed.top_word_ids(20)[0] and first not in changed.key_word_ids()[0]
    stopped = revise(result, stop=result.key_words()[0][0])
    assert len(set(stopped.key_words()[0]) & set(result.key_words()[0])) >= 7


def test_nothing_is_encoded_twice(encoded, tmp_path):
    first = fit(CORPUS, SETTINGS)
    np.testing.assert_array_equal(fit(CORPUS, SETTINGS).passage_shares, first.passage_shares)
    fit(corpus_of(sentences(part=FIRST_HALF)[40:], lemmas=True), replace(SETTINGS, topics=3))
    save_project(first, tmp_path / "a.mixlda")
    encoding_cache.cache_path().unlink()
    opened = revise(open_project(tmp_path / "a.mixlda"), merge=(1, 2))
    half = select_passages(CORPUS, np.arange(0, 120, 2))
    assert prepare_fit(half, SETTINGS, load=lambda *_: pretrained_vectors(opened)).embeddings.encodings
    sources = VectorSources(may_download=False)
    sources.add_kept("auto", opened.corpus, opened.fitted.embeddings)
    assert sources.prepare_fit(opened.corpus, SETTINGS, silent).embeddings.encodings
    assert len(encoded) == CORPUS.passage_count


def test_a_classroom_keeps_no_encodings_on_disk_but_still_reuses_them(encoded):
    Room().open_to_class()
    sources = VectorSources(may_download=False)
    for corpus in (CORPUS, corpus_of(sentences(part=FIRST_HALF), lemmas=True)):
        encodings = sources.prepare_fit(corpus, SETTINGS, silent).embeddings.encodings
    assert len(encoded) == 120 and not encoding_cache.read_cached(encodings.model, encodings.digests.tolist())


@pytest.mark.parametrize("is_class", [False, True])
def test_deleting_a_project_leaves_none_of_its_encodings_but_a_visitor_spares_the_hosts(encoded, tmp_path, is_class):
    store = ProjectStore(tmp_path / "projects")
    store.folder.mkdir()
    result = fit(CORPUS, SETTINGS)
    deleted, kept = store.add(result), store.add(result)
    if is_class:
        Room().open_to_class()
    store.delete(deleted)
    assert encoding_cache.cache_path().exists() == is_class
    assert len(store.open(kept)[1].fitted.embeddings.encodings.digests) == 120


def test_a_part_of_a_corpus_finds_its_encodings_with_or_without_its_texts(encoded):
    encodings = encode_corpus(CORPUS, ENGLISH_ENCODER)
    part = select_passages(CORPUS, np.arange(5, 120, 3))
    for corpus in (part, without_texts(part)):
        np.testing.assert_array_equal(encodings.look_up(corpus, 0), encodings.matrix[5::3])


def test_a_cancelled_run_keeps_what_it_has_encoded(encoded):
    def cancel(share, phrase):
        if share >= 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        encode_corpus(CORPUS, ENGLISH_ENCODER, cancel)
    encoded.clear()
    encode_corpus(CORPUS, ENGLISH_ENCODER)
    assert len(encoded) == 60


def test_the_cache_is_bounded_and_a_damaged_one_stops_nothing(encoded, monkeypatch):
    monkeypatch.setattr(encoding_cache, "MOST_CACHED", 50)
    first = encode_corpus(CORPUS, ENGLISH_ENCODER)
    assert len(encoding_cache.read_cached(first.model, first.digests.tolist())) == 50
    encoding_cache.cache_path().write_bytes(b"no database" * 99)
    np.testing.assert_array_equal(encode_corpus(CORPUS, ENGLISH_ENCODER).matrix, first.matrix)


def test_a_large_corpus_has_a_sample_encoded_and_the_rest_predicted(encoded, monkeypatch):
    corpus = corpus_of(sentences(400, part=slice(60)))
    monkeypatch.setattr(encoding, "MOST_SECONDS", encoding.workload(corpus, ENGLISH_ENCODER).seconds.sum() / 3)
    result = fit(corpus, SETTINGS)
    assert 120 < len(encoded) < 140 and match(result.document_shares) > 0.8


def test_auto_does_without_where_an_encoder_would_not_help(encoded):
    texts = sentences()
    assert suited_encoder(corpus_of(texts, "ru")) == "multilingual"
    assert not suited_encoder(corpus_of(texts, "sw"))
    assert not suited_encoder(corpus_of(texts, pretokenized=True))
    assert not suited_encoder(corpus_of(sentences(12, words=400), passage_words=20))
    assert not suited_encoder(load_corpus("sample:teaching"))
    assert fit(CORPUS, replace(SETTINGS, preset="random")).fitted.embeddings.source == "english"
    assert not encoded


def mixed_corpus(german):
    """120 sentences, of which the first are said to be German and the rest Latin, which the encoder lacks."""
    documents = tuple(
        Document(f"d{number}", (text,), {"language": "de" if number < german else "la"})
        for number, text in enumerate(sentences(part=slice(40)))
    )
    return build_corpus(Collection("test", documents), CorpusOptions(language_column="language"))


def test_a_minority_language_that_the_encoder_lacks_is_placed_by_its_words_and_the_rest_is_encoded(encoded):
    result = fit(mixed_corpus(german=100), SETTINGS)
    assert len(encoded) == 100 and match(result.document_shares) > 0.9
    assert "not trained on Latin, so those texts were placed by their words" in result.fitted.embeddings.notices[0]
    assert not suited_encoder(mixed_corpus(german=20))


def test_vowel_signs_do_not_change_a_words_vector(encoded):
    plain, marked = multilingual_vectors(["ship", "ship\u064b"], silent)
    assert plain.any() and (plain == marked).all()


def test_auto_downloads_with_progress(hub):
    phrases = []
    assert fit(CORPUS, SETTINGS, progress=lambda _, phrase: phrases.append(phrase)).fitted.embeddings.encodings
    assert any("huggingface.co" in phrase for phrase in phrases) and any("120 of 120" in phrase for phrase in phrases)
    assert [path for path in hub.requests if ENGLISH_ENCODER.model not in path] == []


@pytest.mark.parametrize("obstacle", ["forbidden", "refused", "missing", "cut"])
def test_offline_the_fit_goes_on_and_says_so(hub, obstacle, monkeypatch):
    hub.manner = obstacle
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", obstacle == "forbidden")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if obstacle == "refused":
            address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
            monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/{revision}/{filename}")
        result = fit(CORPUS, SETTINGS)
    assert "without the sentence encoder" in result.fitted.embeddings.notices[-1]
    assert "--embeddings english " in commands_text(result) and run_record(result)["embeddings"]["encoder"] is None
    assert obstacle != "forbidden" or not hub.requests


@pytest.mark.parametrize("is_wanted", [True, False])
def test_the_app_downloads_only_after_a_yes_and_asks_once(hub, is_wanted):
    sources = VectorSources(may_download=True)
    assert sources.encoder_to_offer(CORPUS, SETTINGS) is ENGLISH_ENCODER
    assert not sources.prepare_fit(CORPUS, SETTINGS, silent).embeddings.encodings
    keep_download_answer(ENGLISH_ENCODER, is_wanted)
    assert not VectorSources(may_download=True).encoder_to_offer(CORPUS, SETTINGS)
    assert not VectorSources(may_download=False).prepare_fit(CORPUS, SETTINGS, silent).embeddings.encodings
    assert not hub.requests
    assert bool(sources.prepare_fit(CORPUS, SETTINGS, silent).embeddings.encodings) == is_wanted


def test_new_documents_are_guided_also_after_a_revision(encoded):
    result = fit(CORPUS, SETTINGS)
    again = inferred_tables(result, CORPUS.collection)[0]["document_topics"].filter(like="topic_")
    assert np.abs(again.to_numpy() - result.document_shares).mean() < 0.05
    unseen = collection_of([*sentences(40, part=SECOND_HALF), *sentences(4, part=FIRST_HALF)])
    shares = inferred_tables(result, unseen)[0]["document_topics"].filter(like="topic_").to_numpy()
    assert (shares.argmax(axis=1) == result.document_shares[:44].argmax(axis=1)).mean() > 0.9
    merged = revise(result, merge=(1, 2))
    shares = inferred_tables(merged, unseen)[0]["document_topics"].filter(like="topic_").to_numpy()
    assert (shares.argmax(axis=1) == merged.document_shares[:44].argmax(axis=1)).mean() > 0.8


def test_new_documents_on_a_computer_without_the_encoder(encoded, monkeypatch, tmp_path):
    result = fit(corpus_of(sentences(part=slice(40)), "de"), SETTINGS)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "elsewhere"))
    tables, sentences_said = inferred_tables(result, collection_of(sentences(40, seed=1, part=slice(40))))
    assert "this computer lacks" in sentences_said[-1] and match(tables["document_topics"].filter(like="topic_")) > 0.9


def test_unseen_words_count_through_their_vectors_and_are_reported(town, caplog):
    texts = ["The judge heard the trial.", "Magistrates sentenced felons; attorneys litigated.", "And so it was."]
    tables, (summary,) = inferred_tables(town, collection_of(texts))
    shares = tables["document_topics"].filter(like="topic_").to_numpy()
    assert shares[0].argmax() == shares[1].argmax() and np.isnan(shares[2]).all()
    assert tables["known_words"]["known_share"].tolist()[1] == 0 and "In 1 of the 3" in summary
    receipt = tables["receipt"].set_index("name")["detail"]
    assert "knows 0 of its 5 words" in receipt["d1"] and "cleaning" in receipt["d2"] and "d0" not in receipt
    assert list(infer(town, Upload("a.txt", texts[1].encode())).attrs["known_share"].values()) == [0]
    assert "knows 0 of the 5" in caplog.text
    with pytest.raises(InputError, match="no word that the model knows"):
        inferred_tables(town, collection_of(sentences(20)))


def test_a_small_topic_stays_small_in_new_documents(encoded):
    def lopsided(seed):
        return [text for number, text in enumerate(sentences(240, seed, part=slice(40))) if number % 4 or number < 24]

    result = fit(corpus_of(lopsided(0)), SETTINGS)
    shares = inferred_tables(result, collection_of(lopsided(1)))[0]["document_topics"].filter(like="topic_")
    np.testing.assert_allclose(shares.mean(), result.document_shares.mean(axis=0), atol=0.04)


def test_a_short_text_of_rare_words_gets_its_topic_unless_the_user_set_the_minimum_count(encoded):
    texts = [*sentences(120, words=45, part=slice(20)), *sentences(4, words=3, part=SECOND_HALF)]
    result = fit(corpus_of(texts), SETTINGS)
    assert result.corpus.min_count == 2 and not len(result.corpus.empty_documents)
    assert (result.document_shares[120:].argmax(axis=1) == result.document_shares[:4].argmax(axis=1)).all()
    assert len(corpus_of(texts, min_count=2).empty_documents) == 4
