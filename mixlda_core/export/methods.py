"""How a model was made: a paragraph for a paper, and run.json for a program."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from mixlda_core.analysis.topics.changes import describe_revision
from mixlda_core.analysis.topics.diagnostics import mean_npmi
from mixlda_core.analysis.words.seed_words import theme_seeds, weak_themes
from mixlda_core.analysis.words.set_aside import common_share, thinned_words, thinning_summary
from mixlda_core.corpus import Corpus, CorpusOptions, describe_choices
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.settings import MODEL_TITLES, Settings
from mixlda_core.model.result import Result

_MIXED_MODELS = "Sia and Duh, “Adaptive Mixed Component LDA for Low Resource Topic Modeling”"
_STREAM_MODEL = "Zhai and Boyd-Graber, “Online Latent Dirichlet Allocation with Infinite Vocabulary”"
_SOURCES = {
    "english": "WordLlama (l2_supercat, 256 dimensions)",
    "corpus": "the corpus itself (positive PMI in passages, then SVD)",
    "multilingual": "the token table of sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_LISTED_WORDS = 40


def _spelled(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} → {_spelled(each)}" for key, each in value.items())
    if isinstance(value, tuple):
        return f"{len(value):,} words" if len(value) > _LISTED_WORDS else ", ".join(value) or "none"
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


def _listed(values: Mapping[str, object]) -> str:
    return "; ".join(f"{name.replace('_', ' ')}: {_spelled(value)}" for name, value in values.items())


def _corpus_sentences(corpus: Corpus) -> str:
    options, defaults = asdict(corpus.options), asdict(CorpusOptions())
    chosen = {choice.name.lower(): choice.value for choice in describe_choices(corpus)}
    described = ("language", "min_count", "passage_mode", "passage_words", "drop_names")
    chosen |= {name: value for name, value in options.items() if value != defaults[name] and name not in described}
    return (
        f"The corpus, “{corpus.collection.name}”, has {len(corpus.documents):,} documents in "
        f"{corpus.passage_count:,} passages, with {corpus.token_count:,} tokens of {len(corpus.vocabulary):,} "
        f"words after cleaning ({_listed(chosen)}; otherwise MixLDA’s default stop lists and cleaning). "
        + (f"Source: {corpus.collection.credit} " if corpus.collection.credit else "")
    )


def _gibbs_sentences(result: Result, settings: Settings) -> str:
    others = asdict(settings)
    for name in ("model", "topics", "sweeps", "seed", "embeddings", "dimensions", "themes"):
        del others[name]
    text = (
        f"We fitted {settings.topics} topics with the model {MODEL_TITLES[settings.model]} of {_MIXED_MODELS}, by "
        f"{settings.planned_sweeps:,} Gibbs sweeps from seed {settings.seed} ({_listed(others)}). "
        "Estimates average the counts over about the last quarter of the sweeps. "
    )
    if embeddings := result.embeddings:
        text += (
            f"Word vectors came from {_SOURCES.get(embeddings.source, embeddings.source)}, were reduced to "
            f"{embeddings.dimensions} dimensions and covered {embeddings.coverage(result.corpus).tokens:.1%} "
            "of the tokens. "
        )
    return text + _set_aside_sentences(result) + _steering_sentences(result, settings)


def _set_aside_sentences(result: Result) -> str:
    text = ""
    if result.thinned.any():
        text += (
            "Words that one work uses far more than the others were thinned before sampling, after Thompson and "
            f"Mimno, “Authorless Topic Models”: {thinning_summary(result.corpus, thinned_words(result))}. "
        )
    if result.has_common_topic:
        text += (
            f"One more topic took the words that go with every theme, {common_share(result):.1%} of the sampled "
            "tokens, and is left out of all shares. "
        )
    return text


def _steering_sentences(result: Result, first: Settings) -> str:
    text, steering = "", result.steering
    if first.themes:
        themes = (f"topic {k + 1}, “{each.label}”, with {', '.join(each.words)}" for k, each in enumerate(first.seeded))
        text += f"We seeded {'; '.join(themes)}. "
        seeds = (seed for theme in first.seeded for seed in theme_seeds(result.corpus, theme))
        if missing := list(dict.fromkeys(seed.typed for seed in seeds if seed.problem)):
            text += f"Seeds that are not among the modelled words had no effect: {', '.join(missing)}. "
    if steering.revisions:
        stages = zip(steering.revisions, steering.stage_sweeps(result.settings.sweeps or 0)[1:], strict=True)
        steps = "; ".join(f"{describe_revision(revision)} [{sweeps:,} more sweeps]" for revision, sweeps in stages)
        text += f"We then {steps}, with topics numbered as they stood at each step. "
        text += f"That left {result.topic_count} topics. "
    return text + "".join(f"Seeded topic {topic + 1} is weak. {why} " for topic, why in weak_themes(result).items())


def methods_paragraph(result: Result) -> str:
    settings = result.settings
    if first := result.first_settings:
        model = _gibbs_sentences(result, first)
    else:
        model = f"The model was {settings.title}, after {_STREAM_MODEL} ({_listed(asdict(settings))}). "
    return (
        f"Topics were modelled with MixLDA {result.version}. {_corpus_sentences(result.corpus)}{model}"
        "Topics are shown by their key words, which rank a word by its tf-idf in a topic’s passages, its share in the "
        "topic and how often it meets the topic’s other key words. "
        f"Mean coherence (NPMI of each topic’s ten commonest words, over the passages of the training text) "
        f"was {mean_npmi(result):.3f}."
    )


def coverage_sentence(corpus: Corpus, embeddings: Embeddings | None) -> str:
    """Which vectors the model had, and for which words."""
    if not embeddings:
        return "This model uses no word vectors."
    coverage = embeddings.coverage(corpus)
    missing = f" The commonest words without one, modelled by counts alone: {', '.join(coverage.missing)}."
    return (
        f"Word vectors ({embeddings.source}, {embeddings.dimensions} dimensions) cover {coverage.words:.1%} of the "
        f"words and {coverage.tokens:.1%} of the tokens.{missing if coverage.missing else ''}"
    )


def run_record(result: Result) -> dict[str, Any]:
    """The contents of run.json. A stream's `sweeps` are those over each passage."""
    corpus, settings, embeddings, npmi = result.corpus, result.settings, result.embeddings, mean_npmi(result)
    return {
        "version": result.version,
        "settings": asdict(settings),
        "seed": settings.seed,
        "tokens": corpus.token_count,
        "sweeps": settings.sweeps,
        "sampling_seconds": result.sampling_seconds,
        "documents": len(corpus.documents),
        "passages": corpus.passage_count,
        "vocabulary": len(corpus.vocabulary),
        "languages": corpus.languages,
        "min_count": corpus.min_count,
        "corpus_options": asdict(corpus.options),
        "embeddings": embeddings
        and {
            "source": embeddings.source,
            "dimensions": embeddings.dimensions,
            "coverage": asdict(embeddings.coverage(corpus)),
            "notices": embeddings.notices,
        },
        "npmi": None if math.isnan(npmi) else npmi,
        "npmi_reference": "training text",
        "thinned_tokens": int(result.thinned.sum()),
        "common_share": common_share(result),
        "revisions": [describe_revision(revision) for revision in result.steering.revisions],
    }
