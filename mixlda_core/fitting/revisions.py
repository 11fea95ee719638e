"""Revise a model: each revision changes its last draw, and the sampler goes on from there for a few sweeps."""

from collections.abc import Sequence
from dataclasses import replace

from mixlda_core.analysis.words.seed_words import theme_seeds
from mixlda_core.corpus.explain import as_terms, find_terms, find_words, normalise_word
from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.words.phrases import JOINER
from mixlda_core.fitting import revised_starts
from mixlda_core.fitting.fit import Fit
from mixlda_core.fitting.launch import start_fit
from mixlda_core.fitting.prepare import prepared_like
from mixlda_core.gibbs.budget import check_size
from mixlda_core.gibbs.rules import COMMON
from mixlda_core.gibbs.themes import Theme
from mixlda_core.model.fitted import FittedGibbs
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action, Stage, sweeps_since_revision
from mixlda_core.model.topics import FormerTopic, Topic, Topics, make_id, smaller_half_id
from mixlda_core.support.errors import InputError

#: Enough for the changed topics to settle, and too few for the others to wander.
REVISION_SWEEPS = 16
#: A merged topic is the sum of the two and has nothing to settle. Further sweeps would hand its tokens to others.
MERGE_SWEEPS = 2


def revise_fit(
    result: Result, action: Action, topics: Sequence[int] = (), words: Sequence[str] = (), sweeps: int | None = None
) -> Fit:
    """Set up the run of one revision, with as many `topics` as its `action` takes, counted from 0."""
    fitted = result.fitted
    if not isinstance(fitted, FittedGibbs):
        raise InputError("A stream cannot be revised. Fit the same texts on the Train page, or with mixlda fit.")
    action, topics = Action(action), tuple(sorted(topics))
    key_words = tuple(tuple(result.key_words()[topic]) for topic in topics)
    stage = Stage(action, topics=topics, key_words=key_words, words=tuple(words))
    word_ids = _words_to_stop(fitted.corpus, words) if action is Action.STOP else _words_to_rule(fitted, stage)
    prepared = prepared_like(result)
    if action is Action.MERGE:
        start = revised_starts.merged_start(fitted, *topics)
    elif action is Action.SPLIT:
        start = revised_starts.split_start(fitted, *topics)
    elif action is Action.STOP:
        prepared, start = revised_starts.stopped_start(fitted, prepared, word_ids, words)
    else:
        start = revised_starts.ruled_start(fitted, word_ids, topics[0] if topics else COMMON, action is Action.PIN)

    revised = _revised_topics(result, stage, {fitted.corpus.vocabulary[word] for word in word_ids})
    if sweeps is None:
        sweeps = MERGE_SWEEPS if action is Action.MERGE else REVISION_SWEEPS
    prepared = prepared.with_settings(topics=len(revised.current), sweeps=sweeps, themes=())
    check_size(prepared.corpus, prepared.settings)
    fit = start_fit(prepared, start=start)
    if action is Action.MERGE:
        places = revised_starts.merged_places(fitted, *topics)
        fit.inherit(fitted.checkpoint, sweeps_since_revision(fitted.stages), places)
    fit.continue_from(result, stage, revised)
    return fit


def _words_to_rule(fitted: FittedGibbs, stage: Stage) -> list[int]:
    if stage.action is Action.CALL_BACK and not fitted.has_common_topic:
        raise InputError("This model has no topic of common words to call a word back from.")
    for seed in theme_seeds(fitted.corpus, Theme("", stage.words)):
        if seed.problem:
            raise InputError(seed.problem)
    return find_terms(fitted.corpus, stage.words)


def _words_to_stop(corpus: Corpus, typed: Sequence[str]) -> list[int]:
    """The typed words in every language, and the phrases that they are a part of, as a stop list would take them."""
    words = []
    for term in as_terms(corpus, typed):
        found = find_words(corpus, [term])
        if corpus.phrases:
            spellings = {normalise_word(corpus, term, side) for side in range(len(corpus.languages))}
            found += [place for place, word in enumerate(corpus.vocabulary) if spellings & set(word.split(JOINER))]
        if not found:
            raise InputError(f"“{term}” is not among the modelled words, so there is nothing to stop.")
        words += found
    return list(dict.fromkeys(words))


def _revised_topics(result: Result, stage: Stage, moved_words: set[str]) -> Topics:
    """The topics after a revision. Those that it leaves alone keep their default labels, even if words shift."""
    current = []
    for number, (topic, label) in enumerate(zip(result.topics.current, result.default_labels, strict=True)):
        is_untouched = number not in stage.topics and moved_words.isdisjoint(label.split(", "))
        current.append(replace(topic, kept_label=label if is_untouched and not topic.theme else ""))
    if stage.action not in (Action.MERGE, Action.SPLIT):
        return Topics(tuple(current), result.topics.former)

    ended = [current[topic] for topic in stage.topics]
    parents = tuple(topic.id for topic in ended)
    new_id = make_id(parents, result.fitted.word_counts[:, stage.topics].tobytes())
    theme = next((topic.theme for topic in ended if topic.theme), None)
    current[stage.topics[0]] = Topic(new_id, ended[0].hue, theme, parents=parents)
    if stage.action is Action.MERGE:
        current[stage.topics[1]] = current[-1]
        current.pop()
    else:
        free_hue = min(set(range(len(current) + 1)) - {topic.hue for topic in current})
        current.append(Topic(smaller_half_id(new_id), free_hue))
    former = (
        FormerTopic(topic.id, make_id(topic.id, new_id), key_words, topic.parents)
        for topic, key_words in zip(ended, stage.key_words, strict=True)
    )
    return Topics(tuple(current), (*result.topics.former, *former))
