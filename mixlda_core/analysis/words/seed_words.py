"""What the corpus has of a seeded theme: before the fit its words, and afterwards whether a topic came of them."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from mixlda_core.corpus.explain import as_terms, find_terms, find_words, normalise_word
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.words import cleaning
from mixlda_core.embeddings.records import WordVectors
from mixlda_core.embeddings.reduction import unit_rows
from mixlda_core.gibbs.themes import Theme
from mixlda_core.measures.key_words import tfidf
from mixlda_core.model.result import Result

#: A theme is weak unless one of its seeds is among so many key words of its topic,
_LEADING = 30
#: and passages with a seed hold this share of the topic.
_HELD = 0.1
_KEEP = "Keep it under Words on the Corpus page, or with --keep-words."


@dataclass(frozen=True)
class Seed:
    """A typed word, the modelled words that it stands for, their uses, and what is wrong if there are none."""

    typed: str
    words: tuple[str, ...]
    uses: int
    problem: str


def _problem(corpus: Corpus, typed: str) -> str:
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
    found = {typed: find_words(corpus, [typed]) for typed in as_terms(corpus, theme.words)}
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
    """Other words of the corpus that are used with the seeds and, by any pretrained `vectors`, mean much the same."""
    if not (seeds := find_terms(corpus, theme.words)):
        return []
    weights = tfidf(corpus.passage_words)
    density = weights @ np.isin(np.arange(weights.shape[1]), seeds).astype(np.float32)
    scores = weights.T @ density / (np.sqrt(weights.power(2).sum(axis=0)) * np.linalg.norm(density) + 1e-9)
    if vectors:
        directions = unit_rows(vectors.look_up(list(corpus.word_index)))
        scores *= np.maximum((directions @ directions[seeds].T).max(axis=1), 0.05)
    scores[seeds] = 0
    return [corpus.vocabulary[word] for word in np.argsort(-scores, kind="stable")[:count] if scores[word] > 0]


def _weakness(result: Result, topic: int, theme: Theme) -> str:
    corpus = result.corpus
    if not (seeds := find_terms(corpus, theme.words)):
        return "None of its seed words is among the words of this corpus, so the topic is about something else."
    leading = np.hstack([result.fitted.key_word_ids(_LEADING, side)[topic] for side in range(len(corpus.languages))])
    counts, has_seed = result.fitted.passage_counts[:, topic], corpus.passage_words[:, seeds].sum(axis=1) > 0
    held = counts[has_seed].sum() / max(counts.sum(), 1e-9)
    if not np.isin(seeds, leading).any():
        return f"No seed word is among its first {_LEADING} key words, so the topic is about something else."
    return f"Only {held:.0%} of the topic is in passages with a seed word." if held < _HELD else ""


def weak_themes(result: Result) -> dict[int, str]:
    """The seeded topics that do not bear out their seeds, each with the reason."""

    def work() -> dict[int, str]:
        reasons = {topic: _weakness(result, topic, theme) for topic, theme in enumerate(result.seeded_themes) if theme}
        return {topic: reason for topic, reason in reasons.items() if reason}

    return result.cached("weak themes", work)


def seeding_notes(result: Result) -> list[str]:
    """For each topic, the seeds that it had and those that had no effect; empty if it is free."""

    corpus = result.corpus

    def note(theme: Theme) -> str:
        found = [typed for typed in as_terms(corpus, theme.words) if find_words(corpus, [typed])]
        missing = ", ".join(typed for typed in as_terms(corpus, theme.words) if typed not in found)
        return f"Seeded with {', '.join(found) or 'no word'}" + f" (not modelled: {missing})" * bool(missing)

    return result.cached("seeding", lambda: [note(theme) if theme else "" for theme in result.seeded_themes])
