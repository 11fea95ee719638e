"""Change a model's last draw as a revision asks, to give the start that the sampler goes on from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mixlda_core.corpus.explain import as_terms, find_words
from mixlda_core.corpus.subset import without_tokens, without_words
from mixlda_core.fitting.fit import likeliest_topics
from mixlda_core.fitting.prepare import PreparedFit
from mixlda_core.fitting.split_topic import split_leanings
from mixlda_core.fitting.starts import last_draw
from mixlda_core.gibbs.rules import COMMON, Rule, allowed_topics
from mixlda_core.gibbs.start import Start
from mixlda_core.model.fitted import FittedGibbs
from mixlda_core.support.errors import InputError


def merged_places(fitted: FittedGibbs, kept: int, gone: int) -> np.ndarray:
    """Say where each sampled topic goes. The last takes the number that falls free, so no other changes its own."""
    count = fitted.topic_count
    places = np.arange(count + fitted.has_common_topic)
    places[count - 1] = gone
    places[gone] = kept
    places[count:] = count - 1
    return places


def merged_start(fitted: FittedGibbs, kept: int, gone: int) -> Start:
    """Give the tokens, the prior and the rules of topic `gone` to topic `kept`."""
    if kept == gone:
        raise InputError("Name two different topics to merge.")
    if fitted.topic_count == 2:
        raise InputError("A model needs two topics or more, so these two cannot be merged.")
    start = last_draw(fitted)
    places = merged_places(fitted, kept, gone)
    prior = np.zeros((len(start.passage_prior), len(places) - 1), np.float32)
    np.add.at(prior.T, places, start.passage_prior.T)
    rules = [
        rule if rule.topic == COMMON else rule._replace(topic=int(places[rule.topic]))
        for rule in start.rules
        # A word that only one of the two had lost is the other's to keep.
        if rule.pinned or rule.topic not in (kept, gone) or rule._replace(topic=kept + gone - rule.topic) in start.rules
    ]
    return Start(places[start.assignments], prior, tuple(dict.fromkeys(rules)))


def split_start(fitted: FittedGibbs, topic: int) -> Start:
    """Move the half of a topic's tokens and prior that has less of its key words to a new last topic."""
    corpus, count = fitted.sampled, fitted.topic_count
    start = last_draw(fitted)
    own = np.flatnonzero(start.assignments == topic)
    leaning = split_leanings(fitted, topic, own)
    if leaning is None:
        raise InputError(f"Topic {topic + 1} has too few words and passages to be split.")
    assignments = np.where(start.assignments == count, count + 1, start.assignments)
    is_pinned = np.isin(corpus.token_word[own], [rule.word for rule in start.rules if rule.pinned])
    assignments[own[(leaning[corpus.token_passage[own]] > 0.5) & ~is_pinned]] = count
    flat = fitted.settings.priors[0]
    guided = np.maximum(start.passage_prior[:, topic] - flat, 0)
    prior = np.insert(start.passage_prior, count, flat + guided * leaning, axis=1)
    prior[:, topic] = flat + guided * (1 - leaning)
    barred = [rule._replace(topic=count) for rule in start.rules if rule.topic == topic and not rule.pinned]
    return Start(assignments, prior, (*start.rules, *barred))


def ruled_start(fitted: FittedGibbs, words: Sequence[int], topic: int, pinned: bool) -> Start:
    """Add a rule on each word, in place of any that it contradicts, and move the tokens that break it."""
    start = last_draw(fitted)
    rules = list(start.rules)
    assignments = start.assignments.copy()
    sampled_tokens = np.flatnonzero(~fitted.thinned)
    for word in words:
        rules = [rule for rule in rules if rule.word != word or not (rule.topic == topic or pinned)]
        rules.append(Rule(word, topic, pinned))
        allowed = allowed_topics(rules, start.passage_prior.shape[1])[word]
        if not allowed[: fitted.topic_count].any():
            spelling = fitted.corpus.vocabulary[word]
            raise InputError(f"“{spelling}” would have no topic left. Make it a stop word instead.")
        moving = np.flatnonzero((fitted.sampled.token_word == word) & ~allowed[assignments])
        assignments[moving] = likeliest_topics(fitted, sampled_tokens[moving], rules)
    return replace(start, assignments=assignments, rules=tuple(rules))


def stopped_start(
    fitted: FittedGibbs, prepared: PreparedFit, words: Sequence[int], typed: Sequence[str]
) -> tuple[PreparedFit, Start]:
    """Take words out of the corpus, its vectors and the last draw. Every other token keeps its topic."""
    old = fitted.corpus
    is_stopped = np.isin(np.arange(len(old.vocabulary)), words)
    if len(np.unique(old.word_language[~is_stopped])) < len(old.languages):
        raise InputError("That would leave no word to model. Stop fewer words.")
    spellings = [old.vocabulary[word] for word in words]
    # A word may live only in phrases.
    spellings += [term for term in as_terms(old, typed) if not find_words(old, [term])]
    options = replace(
        old.options,
        extra_stop_words=(*old.options.extra_stop_words, *spellings),
        keep_words=tuple(kept for kept in old.options.keep_words if set(words).isdisjoint(find_words(old, [kept]))),
    )
    corpus = replace(without_words(old, is_stopped), options=options)
    thinned = fitted.thinned[~is_stopped[old.token_word]]
    embeddings = fitted.embeddings
    if embeddings:
        embeddings = embeddings.of_words(~is_stopped)
        if not embeddings.has_vector.any():
            raise InputError("That would leave no word with a vector. Stop fewer words.")
    start = last_draw(fitted)
    new_places = (np.cumsum(~is_stopped) - 1).tolist()
    rules = tuple(rule._replace(word=new_places[rule.word]) for rule in start.rules if not is_stopped[rule.word])
    assignments = start.assignments[~is_stopped[fitted.sampled.token_word]]
    return (
        PreparedFit(corpus, prepared.settings, thinned, without_tokens(corpus, thinned), (), embeddings),
        Start(assignments, start.passage_prior, rules),
    )
