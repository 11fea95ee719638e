"""Check whether each topic holds: do its words come back in half of the texts, and meet in the other half?

Another seed would prove little, since the guide brings every seed to the same clusters. Nor is it enough that the words
come back, since embeddings put sun, summer and day together whatever the texts say.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mixlda_core.analysis.topics.matching import correlations
from mixlda_core.comparison.halves import DealtUnits, deal_halves, units_to_deal
from mixlda_core.corpus.subset import select_passages
from mixlda_core.fitting import prepare_fit, start_fit
from mixlda_core.fitting.launch import derived_seeds
from mixlda_core.fitting.pool import map_in_threads
from mixlda_core.fitting.prepare import prepared_like, pretrained_vectors
from mixlda_core.gibbs.budget import most_topics
from mixlda_core.gibbs.settings import MAX_CONSENSUS_RUNS, Settings
from mixlda_core.measures.word_meetings import MeetingCounter, Meetings
from mixlda_core.model.checks import TopicCheck, TopicChecks
from mixlda_core.model.fitted import FittedModel
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import Progress, silent

#: So many times are the texts dealt into two halves.
DEALS = 3
#: A guided run starts near its end, so a half needs no more sweeps than this.
_GUIDED_SWEEPS = 40
_RANDOM_SWEEPS = 300
_FEWEST_PASSAGES = 4
_FEWEST_WORDS = 6
_MOST_WORDS = 20
#: A counterpart with a smaller share of a topic's key words is another topic, and its meetings are no evidence.
_LEAST_LIKENESS = 0.1
#: In a mixed corpus, a topic is checked in each language that has this share of its main language's tokens.
_LEAST_LANGUAGE_SHARE = 0.25


class _Half(NamedTuple):
    """The passages to fit, those to test on, and the fit's seed."""

    own: np.ndarray
    unseen: np.ndarray
    seed: int


class _Counterpart(NamedTuple):
    """A topic of a half's model: its key words in each language, and their meetings there in the other half."""

    key_words: list[list[str]]
    meetings: list[Meetings]


def _half_settings(result: Result) -> Settings:
    """Return the settings of a half's model: the model's own, in one quick run. A stream gets the defaults."""
    if result.gibbs:
        own = prepared_like(result).settings
    else:
        own = Settings(topics=result.topic_count, seed=result.settings.seed)
    sweeps = _GUIDED_SWEEPS if own.is_guided else min(own.planned_sweeps, _RANDOM_SWEEPS)
    return replace(own, sweeps=sweeps, consensus_runs=1, engine="fast")


def _words_to_check(result: Result) -> int:
    """Take fewer key words where the vocabulary is so small that twenty would reach into other topics."""
    words = len(result.corpus.vocabulary) // len(result.corpus.languages)
    return min(_MOST_WORDS, max(_FEWEST_WORDS, words // (3 * result.topic_count)))


class _Checker:
    """Fits halves of one model's texts, and tests the counterparts of its topics."""

    def __init__(self, result: Result, progress: Progress) -> None:
        self._result = result
        self.settings = _half_settings(result)
        self.words = _words_to_check(result)
        # The halves keep the whole's thinning, which a few works could not repeat.
        sampled = result.fitted.sampled
        self.corpus = replace(sampled, options=replace(sampled.options, thin_own_words=False))
        self._vectors = pretrained_vectors(result, progress)

    def halves(self, units: DealtUnits, deals: int) -> list[_Half]:
        """Deal the units, and list both halves of each deal."""
        seeds = iter(derived_seeds(self.settings.seed, MAX_CONSENSUS_RUNS, 2 * deals))
        halves = []
        for one, other in deal_halves(units, self.settings.seed, deals):
            halves += [_Half(one, other, next(seeds)), _Half(other, one, next(seeds))]
        return halves

    def _fit(self, half: _Half, progress: Progress) -> Result:
        """Fit a half. It reduces or learns its own vectors: the whole's have seen the passages of the test."""
        min_count = max(2, (self.corpus.min_count + 1) // 2)
        own = select_passages(self.corpus, half.own, min_count)
        settings = replace(self.settings, seed=half.seed, topics=min(self.settings.topics, most_topics(own)))
        prepared = prepare_fit(own, settings, load=lambda *_: self._vectors)
        return start_fit(prepared, traced=False).run(progress)

    def counterparts(self, half: _Half, progress: Progress) -> list[_Counterpart] | None:
        """Fit a half, and test each topic's counterpart in the other. None if a half is too small to be modelled."""
        if min(len(half.own), len(half.unseen)) < _FEWEST_PASSAGES:
            return None
        try:
            model = self._fit(half, progress)
        except InputError:
            return None
        filled = model.fitted.corpus.passage_lengths > 0
        likeness = correlations(self._result.passage_shares[half.own[filled]], model.passage_shares[filled])
        partners = likeness.argmax(axis=1).tolist()

        sides = [self._test(model, half.unseen, side, set(partners)) for side in range(len(self.corpus.languages))]
        key_words = [model.key_words(self.words, side) for side in range(len(sides))]
        return [
            _Counterpart([words[partner] for words in key_words], [tested[partner] for tested in sides])
            for partner in partners
        ]

    def _test(self, model: Result, unseen: np.ndarray, language: int, topics: set[int]) -> dict[int, Meetings]:
        """Test the key words of some of a half's `topics`, in one language of the `unseen` passages."""
        own = model.fitted.corpus
        places = np.array([self.corpus.word_index[key] for key in own.word_index])
        word_topics = np.full(len(self.corpus.vocabulary), -1)
        word_topics[places] = _main_topics(model.fitted)
        words = self.corpus.words_of(language)
        presence = self.corpus.passage_words[unseen][:, words].sign()
        if not presence.nnz:
            return dict.fromkeys(topics, Meetings(0.0, 0.0, 0.0))
        counter = MeetingCounter(presence, word_topics[words])
        key_words = places[model.fitted.key_word_ids(self.words, language)] - words.start
        return {topic: counter.meetings(key_words[topic], topic) for topic in topics}


def _main_topics(fitted: FittedModel) -> np.ndarray:
    """(V,) the topic that has most of each word's tokens; -1 for the common topic."""
    counts = fitted.word_counts
    is_common = fitted.common_counts >= counts.max(axis=1) if fitted.has_common_topic else False
    return np.where(is_common, -1, counts.argmax(axis=1))


def _languages_of(result: Result) -> list[list[int]]:
    """List each topic's languages. In a mixed corpus, the key words of one that it hardly uses would be noise."""
    corpus = result.fitted.corpus
    counts = result.fitted.word_counts
    tokens = np.array([counts[corpus.words_of(side)].sum(axis=0) for side in range(len(corpus.languages))]).T
    least = _LEAST_LANGUAGE_SHARE if corpus.is_mixed else 0
    return [np.flatnonzero(own >= least * own.max()).tolist() for own in tokens]


def _check(key_words: dict[int, list[str]], counterparts: Sequence[_Counterpart], is_mixed: bool) -> TopicCheck:
    """Sum up a topic's counterparts, in the languages for which its `key_words` are given."""
    own = [(side, word) for side, words in key_words.items() for word in words]
    found: Counter[tuple[int, str]] = Counter()
    is_alike = []
    for counterpart in counterparts:
        theirs = [(side, word) for side in key_words for word in counterpart.key_words[side]]
        found.update(theirs)
        is_alike.append(len(set(theirs).intersection(own)) >= _LEAST_LIKENESS * len(own))
    observed, expected, z = np.array([[each.meetings[side] for side in key_words] for each in counterparts]).T
    # Texts in several languages are separate evidence, but translations say the same thing twice.
    combined = z.sum(axis=0) / np.sqrt(len(key_words)) if is_mixed else z.mean(axis=0)
    return TopicCheck(
        z=float(np.median(np.where(is_alike, combined, 0))),
        ratio=float(observed[:, is_alike].sum() / max(expected[:, is_alike].sum(), 1e-9)),
        recurrence=sum(found[word] for word in own) / (len(own) * len(counterparts)),
        recurring_words=tuple(word for side, word in own if 2 * found[side, word] > len(counterparts)),
    )


def _run(result: Result, units: DealtUnits, deals: int, jobs: int | None, progress: Progress) -> TopicChecks:
    checker = _Checker(result, progress)
    halves = checker.halves(units, deals)
    fitted = [each for each in map_in_threads(checker.counterparts, halves, jobs, progress) if each]
    unit_count = len(units.tokens)
    if len(fitted) < len(halves):
        return TopicChecks((TopicCheck(),) * result.topic_count, 0, units.nouns, unit_count, 0, checker.words)

    key_words = [result.key_words(checker.words, side) for side in range(len(result.corpus.languages))]
    checks = []
    for topic, sides in enumerate(_languages_of(result)):
        own = {side: key_words[side][topic] for side in sides}
        checks.append(_check(own, [half[topic] for half in fitted], result.corpus.is_mixed))
    return TopicChecks(
        tuple(checks), len(halves), units.nouns, unit_count, checker.settings.planned_sweeps, checker.words
    )


def run_checks(
    result: Result, progress: Progress = silent, *, jobs: int | None = None, deals: int = DEALS
) -> TopicChecks:
    """Fit halves of a model's texts, `jobs` at a time, and check each of its topics against them."""
    units = units_to_deal(result)
    key = ("checks", deals, units.nouns, units.of_passage.tobytes())
    return result.fitted.cached(key, lambda: _run(result, units, deals, jobs, progress))
