"""Mending a model: each revision changes its last draw, and the sampler goes on from there for a few sweeps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mixlda_core.analysis.topics.matching import hand_on_notes
from mixlda_core.analysis.words.seed_words import theme_seeds
from mixlda_core.corpus.explain import find_terms
from mixlda_core.fitting.fit import Fit, likeliest_themes
from mixlda_core.fitting.launch import start_fit
from mixlda_core.fitting.split_topic import topic_halves
from mixlda_core.fitting.starts import last_draw
from mixlda_core.gibbs.rules import COMMON, Rule, allowed_topics
from mixlda_core.gibbs.start import Start
from mixlda_core.gibbs.themes import Theme, split_words
from mixlda_core.model.result import Result
from mixlda_core.model.steering import Revision, Steering
from mixlda_core.support.errors import InputError

#: Enough for the changed topics to settle, and too few for the others to wander.
REVISION_SWEEPS = 16
#: A merged topic is the sum of the two and has nothing to settle. Further sweeps would hand its tokens to others.
MERGE_SWEEPS = 2


@dataclass(frozen=True, eq=False)
class Mending:
    """A revision under way. `sources` has, for each new topic, the old ones that it comes from."""

    fit: Fit
    sources: list[tuple[int, ...]]

    def with_notes(self, old: Result, new: Result) -> Result:
        """A merged topic takes the first label there is, and the larger half of a split keeps the whole's."""
        partners = [
            next((topic for topic in topics if old.note(topic).label or old.note(topic).note), topics[0])
            for topics in self.sources[: old.topic_count]
        ]
        return hand_on_notes(old, new, partners + [-1] * (new.topic_count - len(partners)))


def _merged_places(result: Result, kept: int, gone: int) -> np.ndarray:
    """Where each sampled topic goes. The last takes the number that falls free, so that no other changes its own."""
    count = result.topic_count
    places = np.arange(count + result.has_common_topic)
    places[count - 1], places[gone], places[count:] = gone, kept, count - 1
    return places


def _merged(result: Result, start: Start, kept: int, gone: int) -> tuple[Start, list[tuple[int, ...]]]:
    count = result.topic_count
    if count == 2:
        raise InputError("A model needs two topics or more, so these two cannot be merged.")
    places = _merged_places(result, kept, gone)
    prior = np.zeros((len(start.passage_prior), len(places) - 1), np.float32)
    np.add.at(prior.T, places, start.passage_prior.T)
    rules = [
        rule if rule.topic == COMMON else rule._replace(topic=int(places[rule.topic]))
        for rule in start.rules
        # A word that only one of the two had lost is the other's to keep.
        if rule.pinned or rule.topic not in (kept, gone) or rule._replace(topic=kept + gone - rule.topic) in start.rules
    ]
    sources = [tuple(np.flatnonzero(places == topic).tolist()) for topic in range(count - 1)]
    return Start(places[start.assignments], prior, start.thinned, tuple(dict.fromkeys(rules))), sources


def _split(result: Result, start: Start, topic: int) -> tuple[Start, list[tuple[int, ...]]]:
    """The smaller half becomes the last topic."""
    corpus, count, own = result.sampled, result.topic_count, np.flatnonzero(start.assignments == topic)
    if (leaning := topic_halves(result, own)) is None:
        raise InputError(f"Topic {topic + 1} has too few words and passages to be split.")
    assignments = np.where(start.assignments == count, count + 1, start.assignments)
    pinned = [rule.word for rule in start.rules if rule.pinned]
    assignments[own[(leaning[corpus.token_passage[own]] > 0.5) & ~np.isin(corpus.token_word[own], pinned)]] = count
    least = result.gibbs.priors[0] if result.gibbs else 0
    guided = np.maximum(start.passage_prior[:, topic] - least, 0)
    prior = np.insert(start.passage_prior, count, least + guided * leaning, axis=1)
    prior[:, topic] = least + guided * (1 - leaning)
    barred = [rule._replace(topic=count) for rule in start.rules if rule.topic == topic and not rule.pinned]
    sources: list[tuple[int, ...]] = [(each,) for each in (*range(count), topic)]
    return Start(assignments, prior, start.thinned, (*start.rules, *barred)), sources


def _ruled(result: Result, start: Start, typed: Sequence[str], topic: int, pinned: bool) -> Start:
    """A new rule on a word replaces any that it contradicts."""
    corpus, rules = result.corpus, list(start.rules)
    if topic == COMMON and not result.has_common_topic:
        raise InputError("This model has no topic of common words to call a word back from.")
    for seed in theme_seeds(corpus, Theme("", tuple(typed))):
        if seed.problem:
            raise InputError(seed.problem)
    assignments, sampled = start.assignments.copy(), np.flatnonzero(~result.thinned)
    for word in find_terms(corpus, typed):
        rules = [rule for rule in rules if rule.word != word or not (rule.topic == topic or pinned)]
        rules.append(Rule(word, topic, pinned))
        allowed = allowed_topics(rules, start.passage_prior.shape[1])[word]
        if not allowed[: result.topic_count].any():
            raise InputError(f"“{corpus.vocabulary[word]}” would have no topic left. Make it a stop word instead.")
        moving = np.flatnonzero((result.sampled.token_word == word) & ~allowed[assignments])
        assignments[moving] = likeliest_themes(result, sampled[moving], rules)
    return replace(start, assignments=assignments, rules=tuple(rules))


def _steered(result: Result, revision: Revision, sources: list[tuple[int, ...]]) -> Steering:
    old, themes = result.steering, result.seeded_themes
    if not old.revisions and result.gibbs:
        old = replace(old, first_topics=result.topic_count, first_themes=result.gibbs.themes)
    seeds = [next((str(themes[topic]) for topic in topics if themes[topic]), "") for topics in sources]
    hues = [result.hues[topics[0]] for topics in sources]
    moved = {result.corpus.vocabulary[word] for word in find_terms(result.corpus, split_words(revision.word))}
    labels = [result.default_labels[topics[0]] * (topics[0] not in revision.topics) for topics in sources]
    labels = [label * moved.isdisjoint(label.split(", ")) for label in labels]
    if len(sources) > result.topic_count:
        seeds[-1], hues[-1] = "", min(set(range(len(sources))) - set(hues))
    revisions = (*old.revisions, revision)
    return replace(old, revisions=revisions, seeds=tuple(seeds), labels=tuple(labels), hues=tuple(hues))


def revise_fit(
    result: Result, action: str, topics: Sequence[int] = (), words: Sequence[str] = (), sweeps: int | None = None
) -> Mending:
    """`action` is one of `steering.ACTIONS`, with as many `topics` as it takes, counted from 0."""
    if not (settings := result.gibbs):
        raise InputError("A stream cannot be revised. Fit the same texts on the Train page, or with mixlda fit.")
    start, topics = last_draw(result), tuple(sorted(topics))
    sources: list[tuple[int, ...]] = [(topic,) for topic in range(result.topic_count)]
    if action == "merge":
        if topics[0] == topics[1]:
            raise InputError("Name two different topics to merge.")
        start, sources = _merged(result, start, *topics)
    elif action == "split":
        start, sources = _split(result, start, topics[0])
    else:
        start = _ruled(result, start, words, topics[0] if topics else COMMON, action == "pin")
    about = tuple(" ".join(result.key_words()[topic]) for topic in topics)
    revision = Revision(action, topics, ", ".join(words), about, settings.planned_sweeps)
    usual = MERGE_SWEEPS if action == "merge" else REVISION_SWEEPS
    revised = replace(settings, topics=len(sources), sweeps=usual if sweeps is None else sweeps, themes=())
    fit = start_fit(result.corpus, revised, result.embeddings, start=start)
    if action == "merge":
        fit.inherit(result.state, settings.planned_sweeps, _merged_places(result, *topics))
    fit.steering = _steered(result, revision, sources)
    return Mending(fit, sources)
