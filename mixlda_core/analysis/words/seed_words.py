"""Say what the corpus has of a seeded theme: before the fit its words, and afterwards whether a topic came of them."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from mixlda_core.corpus.explain import as_terms, normalise_word
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.seed_lookup import find_seed_word, find_seed_words
from mixlda_core.corpus.words import cleaning
from mixlda_core.corpus.words.wildcards import WILDCARD
from mixlda_core.embeddings.records import WordVectors
from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.gibbs.themes import Theme
from mixlda_core.measures.key_words import tfidf
from mixlda_core.model.result import Result

#: A theme is weak unless one of its seeds is among so many key words of its topic,
_LEADING = 30
#: and passages with a seed hold this share of the topic.
_HELD = 0.1
_FEWEST_PASSAGES = 5
#: With fewer uses of its seed words, a theme is weak unless one of them is its commonest word.
_FEW_USES = 20
#: Seed words must go together better than this share of so many random sets, drawn from the words nearest in count.
_ABOVE_RANDOM, _RANDOM_SETS, _SIMILAR_COUNT = 0.9, 200, 400
#: A theme is small below this share of the average topic.
_SMALL = 0.25
_KEEP = "Add it to the words to keep."


@dataclass(frozen=True)
class Seed:
    """A typed word, the modelled words that it stands for, their uses, and what is wrong if there are none."""

    typed: str
    words: tuple[str, ...]
    uses: int
    problem: str


def _problem(corpus: Corpus, typed: str) -> str:
    """Say why a typed word stands for no modelled word."""
    if WILDCARD in typed:
        return f"“{typed}” matches no modelled word. A star stands for any letters, as in bank*."
    for language in range(len(corpus.languages)):
        word, cleaner = normalise_word(corpus, typed, language), cleaning.Cleaner.of(corpus, language)
        if reason := cleaner.judge(cleaner.spell(typed))[1]:
            return f"“{typed}” is dropped ({reason}). {_KEEP}"
        if corpus.dropped_names and word in corpus.dropped_names[language]:
            return f"“{typed}” is dropped as a name. {_KEEP}"
        if word in corpus.rare_vocabulary:
            return f"“{typed}” is too rare to be modelled. {_KEEP}"
    likely = get_close_matches(typed.lower(), corpus.vocabulary, 2, 0.8)
    advice = f"Did you mean {' or '.join(likely)}?" if likely else "Try the words that these texts would use."
    return f"“{typed}” is not among the words of this corpus. {advice}"


def theme_seeds(corpus: Corpus, theme: Theme) -> list[Seed]:
    """Look up each of a theme's typed words."""
    found = {typed: find_seed_word(corpus, typed) for typed in as_terms(corpus, theme.words)}
    return [
        Seed(
            typed,
            tuple(corpus.vocabulary[word] for word in words),
            int(corpus.word_frequencies[words].sum()),
            "" if words else _problem(corpus, typed),
        )
        for typed, words in found.items()
    ]


def near_words(corpus: Corpus, theme: Theme, vectors: WordVectors | None, count: int = 8) -> list[str]:
    """Find other words that are used with the seed words and, by any pretrained `vectors`, mean much the same."""
    if not (seeds := find_seed_words(corpus, theme.words)):
        return []
    weights = tfidf(corpus.passage_words)
    density = weights @ np.isin(np.arange(weights.shape[1]), seeds).astype(np.float32)
    scores = weights.T @ density / (np.sqrt(weights.power(2).sum(axis=0)) * np.linalg.norm(density) + 1e-9)
    if vectors:
        directions = unit_rows(vectors.look_up(list(corpus.word_index)))
        scores *= np.maximum((directions @ directions[seeds].T).max(axis=1), 0.05)
    scores[seeds] = 0
    return [corpus.vocabulary[word] for word in np.argsort(-scores, kind="stable")[:count] if scores[word] > 0]


def _go_together(result: Result, theme: Theme) -> bool:
    """Say whether a theme's seed words are used in more similar passages than words picked at random are.

    Each is set against words that are in about as many passages. One seed word alone passes.
    """
    corpus = result.corpus
    embeddings = result.fitted.embeddings
    present = corpus.passage_words.sign()
    passages = present.sum(axis=0)
    terms = filter(None, (find_seed_word(corpus, term) for term in as_terms(corpus, theme.words)))
    seed_words = np.unique([max(words, key=passages.__getitem__) for words in terms])
    if len(seed_words) < 2 or not embeddings:
        return True
    meanings = embeddings.passage_vectors
    directions = unit_rows(meanings / np.sqrt(meanings.std(axis=0) + 1e-9))
    contexts = unit_rows(present.T @ (directions - directions.mean(axis=0)))
    by_passages = np.argsort(passages, kind="stable")
    ranks = np.argsort(by_passages)[seed_words]
    reach = min(_SIMILAR_COUNT, len(passages))
    first = np.clip(ranks - reach // 2, 0, len(passages) - reach)
    picked = by_passages[first + np.random.default_rng(0).integers(reach, size=(_RANDOM_SETS, len(ranks)))]
    agreement = [np.linalg.norm(contexts[words].sum(axis=0)) for words in (seed_words, *picked)]
    return bool(agreement[0] > np.quantile(agreement[1:], _ABOVE_RANDOM))


def _weakness(result: Result, topic: int, theme: Theme) -> str:
    """Say why a topic does not bear out its seeded theme, or nothing if it does."""
    corpus = result.corpus
    if not (seeds := find_seed_words(corpus, theme.words)):
        return "None of its seed words is among the words of this corpus, so the topic says nothing about it."
    has_seed = corpus.passage_words[:, seeds].sum(axis=1) > 0
    if has_seed.sum() < _FEWEST_PASSAGES:
        return f"Its seed words are in only {has_seed.sum()} of the passages, too few to learn a theme from."
    uses = corpus.word_frequencies[seeds].sum()
    if uses < _FEW_USES and result.fitted.word_counts[:, topic].argmax() not in seeds:
        return f"Its seed words are used only {uses} times, and other words of those few passages outweigh them."
    leading = np.hstack([result.fitted.key_word_ids(_LEADING, side)[topic] for side in range(len(corpus.languages))])
    if not np.isin(seeds, leading).any():
        return f"No seed word is among its first {_LEADING} key words, so the topic is about something else."
    counts = result.fitted.passage_counts[:, topic]
    if corpus.is_mixed:
        counts = counts * np.isin(corpus.passage_sides, corpus.word_language[seeds])
    held = counts[has_seed].sum() / max(counts.sum(), 1e-9)
    if held < _HELD:
        return f"Only {held:.0%} of the topic is in passages with a seed word."
    if not _go_together(result, theme):
        return "In these texts its seed words go together hardly more than words picked at random."
    return ""


def weak_themes(result: Result) -> dict[int, str]:
    """Find the seeded topics that do not bear out their seed words, each with the reason."""

    def work() -> dict[int, str]:
        reasons = {topic: _weakness(result, topic, theme) for topic, theme in enumerate(result.seeded_themes) if theme}
        return {topic: reason for topic, reason in reasons.items() if reason}

    return result.cached("weak themes", work)


def small_themes(result: Result) -> dict[int, str]:
    """Find the seeded topics that are sound but far smaller than the others, each with a sentence on its size."""
    average = 1 / result.topic_count
    return {
        topic: f"The texts say little about it: it has {share:.1%} of their words, and the average topic {average:.0%}."
        for topic, (theme, share) in enumerate(zip(result.seeded_themes, result.topic_shares, strict=True))
        if theme and share < _SMALL * average and topic not in weak_themes(result)
    }


def seeding_notes(result: Result) -> list[str]:
    """Name each topic's seed words, and those that had no effect; nothing for a free topic."""
    corpus = result.corpus

    def note(theme: Theme) -> str:
        found = [typed for typed in as_terms(corpus, theme.words) if find_seed_word(corpus, typed)]
        missing = ", ".join(typed for typed in as_terms(corpus, theme.words) if typed not in found)
        seeded = f"Seeded with {', '.join(found) or 'no word'}"
        return f"{seeded} (not modelled: {missing})" if missing else seeded

    return result.cached("seeding", lambda: [note(theme) if theme else "" for theme in result.seeded_themes])
