"""Say how a model was made: a paragraph for a paper, and run.json for a program."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from mixlda_core.analysis.topics.diagnostics import mean_npmi
from mixlda_core.analysis.topics.verdicts import method_sentences
from mixlda_core.analysis.words.seed_words import theme_seeds, weak_themes
from mixlda_core.analysis.words.set_aside import common_share, thinned_words, thinning_summary
from mixlda_core.corpus import Corpus, CorpusOptions, describe_choices
from mixlda_core.corpus.explain import normalise_word
from mixlda_core.corpus.options import ANY_LANGUAGE
from mixlda_core.corpus.reprints import dropped_reprints
from mixlda_core.embeddings.crossing import crossing_notices
from mixlda_core.embeddings.records import Embeddings
from mixlda_core.gibbs.settings import MODEL_TITLES, Settings
from mixlda_core.model.checks import TopicChecks
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Stage, counted_sweeps
from mixlda_core.reading.conditions import subset_in_words

_MIXED_MODELS = "Sia and Duh, “Adaptive Mixed Component LDA for Low Resource Topic Modeling”"
_STREAM_MODEL = "Zhai and Boyd-Graber, “Online Latent Dirichlet Allocation with Infinite Vocabulary”"
_SOURCES = {
    "english": "WordLlama (l2_supercat, 256 dimensions)",
    "english-encoder": "WordLlama (l2_supercat, 256 dimensions)",
    "corpus": "the corpus itself (positive PMI in passages, then SVD)",
    "multilingual": "the token table of sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_LISTED_WORDS = 40


def _spelled(value: object) -> str:
    if isinstance(value, Mapping):
        entries = (
            _spelled(each) if key == ANY_LANGUAGE else f"{key} → {_spelled(each)}" for key, each in value.items()
        )
        return ", ".join(entries)
    if isinstance(value, tuple):
        if len(value) > _LISTED_WORDS:
            return f"{len(value):,} words"
        return ", ".join(value) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def _listed(values: Mapping[str, object]) -> str:
    return "; ".join(f"{name.replace('_', ' ')}: {_spelled(value)}" for name, value in values.items())


def _corpus_sentences(corpus: Corpus) -> str:
    options = asdict(corpus.options_in_effect)
    defaults = asdict(CorpusOptions())
    chosen = {choice.name.lower(): choice.value for choice in describe_choices(corpus)}
    described = ("language", "min_count", "passage_mode", "passage_words", "drop_names")
    chosen |= {name: value for name, value in options.items() if value != defaults[name] and name not in described}
    return (
        f"The corpus, “{corpus.collection.name}”, has {len(corpus.documents):,} documents in "
        f"{corpus.passage_count:,} passages, with {corpus.token_count:,} tokens of {len(corpus.vocabulary):,} "
        f"words after cleaning ({_listed(chosen)}; otherwise MixLDA’s default stop lists and cleaning). "
        + (f"It is the subset in which {subset}. " if (subset := subset_in_words(corpus.collection)) else "")
        + (f"Reprints were left out ({len(dropped):,}). " if (dropped := dropped_reprints(corpus.collection)) else "")
        + _reading_sentences(corpus.collection.reading)
        + (f"Source: {corpus.collection.credit} " if corpus.collection.credit else "")
    )


def _reading_sentences(reading: Mapping[str, Any]) -> str:
    """Say which text the user left out or put back, since either changes what was modelled."""
    sentences = ""
    if speakers := reading.get("leave_out_speakers"):
        sentences += f"These speakers’ turns were left out: {', '.join(speakers)}. "
    if kinds := reading.get("put_back"):
        sentences += f"The text includes its {', '.join(kinds).replace('-', ' ')}. "
    return sentences


def _gibbs_sentences(result: Result, settings: Settings) -> str:
    others = asdict(settings)
    for name in ("model", "topics", "sweeps", "seed", "embeddings", "dimensions", "themes"):
        del others[name]
    done = result.fitted.stages[0].sweeps
    stopped = f" of the {settings.planned_sweeps:,} planned," if done < settings.planned_sweeps else ""
    text = (
        f"We fitted {settings.topics} topics with the model {MODEL_TITLES[settings.model]} of {_MIXED_MODELS}, by "
        f"{counted_sweeps(done, 'Gibbs')}{stopped} from seed {settings.seed} ({_listed(others)}). "
        "Estimates average the counts over about the last quarter of the sweeps. "
    )
    if embeddings := result.fitted.embeddings:
        text += (
            f"Word vectors came from {_SOURCES.get(embeddings.source, embeddings.source)}, were reduced to "
            f"{embeddings.dimensions} dimensions and covered {embeddings.coverage(result.corpus).tokens:.1%} "
            "of the tokens. "
        )
        if crossing_notices(result.corpus, embeddings.source):
            text += "The languages were linked by the runs of letters that their words share. "
    if embeddings and (encodings := embeddings.encodings):
        text += f"The guide also had the encodings of {len(encodings.digests):,} passages by {encodings.model}. "
    text += _set_aside_sentences(result) + _seeding_sentences(result, settings) + _later_stage_sentences(result)
    return text + "".join(f"Seeded topic {topic + 1} is weak. {why} " for topic, why in weak_themes(result).items())


def _set_aside_sentences(result: Result) -> str:
    text = ""
    if result.fitted.thinned.any():
        text += (
            "Words that one work uses far more than the others were thinned before sampling, after Thompson and "
            f"Mimno, “Authorless Topic Models”: {thinning_summary(result.fitted.corpus, thinned_words(result))}. "
        )
    if result.fitted.has_common_topic:
        text += (
            f"One more topic took the words that go with every theme, {common_share(result):.1%} of the sampled "
            "tokens, and is left out of all shares. "
        )
    return text


def _seeding_sentences(result: Result, settings: Settings) -> str:
    if not settings.themes:
        return ""
    themes = (f"topic {k + 1}, “{each.label}”, with {', '.join(each.words)}" for k, each in enumerate(settings.seeded))
    text = f"We seeded {'; '.join(themes)}. "
    stopped_later = set(result.corpus.options.extra_stop_words) - set(result.fitted.corpus_options.extra_stop_words)
    seeds = (seed for theme in settings.seeded for seed in theme_seeds(result.corpus, theme))
    missing = [
        seed.typed for seed in seeds if seed.problem and normalise_word(result.corpus, seed.typed) not in stopped_later
    ]
    if missing:
        text += f"Seeds that are not among the modelled words had no effect: {', '.join(dict.fromkeys(missing))}. "
    return text


def _stage_phrase(stage: Stage) -> str:
    return f"{stage.describe()} [{counted_sweeps(stage.sweeps, 'more')}]" if stage.is_revision else stage.describe()


def _later_stage_sentences(result: Result) -> str:
    if not (later := result.fitted.stages[1:]):
        return ""
    text = f"We then {'; '.join(map(_stage_phrase, later))}"
    if any(stage.topics for stage in later):
        return f"{text}, with topics numbered as they stood at each step. That left {result.topic_count} topics. "
    return f"{text}. "


def methods_paragraph(result: Result) -> str:
    """Say for a paper how the model was made, and which tests lie behind the kept figures."""
    tests = result.annotations.figure_methods
    if not tests:
        return _model_sentences(result)
    opening = "The figures, each with the model that its caption names, rest on these tests."
    return " ".join([_model_sentences(result), opening, *tests])


def _releases(result: Result) -> str:
    fitted = result.fitted
    later = "" if fitted.fitted_by == fitted.version else f", and taken further with MixLDA {fitted.version}"
    return f"MixLDA {fitted.fitted_by}{later}"


def _model_sentences(result: Result) -> str:
    settings = result.settings
    if result.gibbs:
        model = _gibbs_sentences(result, result.gibbs)
    else:
        model = f"The model was {settings.title}, after {_STREAM_MODEL} ({_listed(asdict(settings))}). "
    checks = method_sentences(result.checks) if result.checks else "The topics were not checked on unseen texts."
    return (
        f"Topics were modelled with {_releases(result)}. {_corpus_sentences(result.corpus)}{model}"
        "Topics are shown by their key words, which rank a word by its tf-idf in a topic’s passages, its share in the "
        "topic and how often it meets the topic’s other key words. "
        f"Mean coherence (NPMI of each topic’s ten commonest words, over the passages of the training text) "
        f"was {mean_npmi(result):.3f}. {checks}"
    )


def coverage_sentence(corpus: Corpus, embeddings: Embeddings | None) -> str:
    """Say which vectors the model had, and for which words."""
    if not embeddings:
        return "This model uses no word vectors."
    coverage = embeddings.coverage(corpus)
    missing = f" The commonest words without one, modelled by counts alone: {', '.join(coverage.missing)}."
    return (
        f"Word vectors ({embeddings.source}, {embeddings.dimensions} dimensions) cover {coverage.words:.1%} of the "
        f"words and {coverage.tokens:.1%} of the tokens.{missing if coverage.missing else ''}"
    )


def run_record(result: Result) -> dict[str, Any]:
    """Make the contents of run.json. `sweeps` are those done in all stages, or a stream's over each passage."""
    corpus = result.corpus
    settings = result.settings
    embeddings = result.fitted.embeddings
    npmi = mean_npmi(result)
    return {
        "version": result.fitted.version,
        "fitted_by": result.fitted.fitted_by,
        "settings": asdict(settings),
        "seed": settings.seed,
        "tokens": corpus.token_count,
        "sweeps": result.fitted.sweeps_done if result.gibbs else settings.sweeps,
        "topics": result.topic_count,
        "sampling_seconds": result.fitted.sampling_seconds,
        "documents": len(corpus.documents),
        "passages": corpus.passage_count,
        "vocabulary": len(corpus.vocabulary),
        "languages": corpus.languages,
        "min_count": corpus.min_count,
        "corpus_options": asdict(corpus.options),
        "embeddings": embeddings
        and {
            "source": embeddings.source,
            "encoder": embeddings.encodings and embeddings.encodings.model,
            "encoded_passages": len(embeddings.encodings.digests) if embeddings.encodings else 0,
            "dimensions": embeddings.dimensions,
            "coverage": asdict(embeddings.coverage(corpus)),
            "notices": embeddings.notices,
        },
        "npmi": None if math.isnan(npmi) else npmi,
        "npmi_reference": "training text",
        "thinned_tokens": int(result.fitted.thinned.sum()),
        "common_share": common_share(result),
        "revisions": [stage.describe() for stage in result.fitted.revisions],
        "checks": result.checks and _checks_record(result.checks),
        "stages": [_stage_record(stage) for stage in result.fitted.stages],
    }


def _checks_record(checks: TopicChecks) -> dict[str, Any]:
    return asdict(checks) | {"topics": [check.verdict for check in checks.topics]}


def _stage_record(stage: Stage) -> dict[str, Any]:
    topics = [topic + 1 for topic in stage.topics]
    return {"action": stage.action, "sweeps": stage.sweeps, "topics": topics, "words": stage.words}
