"""Carry the identities of a model's topics, and with them their labels, over to a fresh fit."""

from dataclasses import replace

from mixlda_core.analysis.topics.matching import NONE, TopicProfiles, counterparts, likeness
from mixlda_core.model.result import Result
from mixlda_core.model.topics import FormerTopic, Topic, Topics, make_id


def carry_over(old: Result, new: Result) -> Result:
    """Return the `new` model with the `old` one's annotations, each topic as its old counterpart if it has one.

    The label of a topic with no counterpart waits. One that was already waiting finds its topic if that is back.
    """
    heirs: dict[int, Topic | FormerTopic] = dict(_same_themes(old, new))
    heirs |= _counterparts(old, new, heirs)
    heirs |= _returned_topics(old, new, heirs)
    # Without this, fitting an earlier step again would give ids that other topics have by now.
    old_ids = list(old.topics.by_id)
    fit_id = make_id(old_ids, [topic.id for topic in new.topics.current])
    current = tuple(
        replace(topic, id=heirs[number].id, parents=heirs[number].parents)
        if number in heirs
        else replace(topic, id=make_id(fit_id, number))
        for number, topic in enumerate(new.topics.current)
    )
    living = {topic.id for topic in current}
    ended = [
        FormerTopic(topic.id, make_id(topic.id, fit_id), tuple(key_words), topic.parents)
        for topic, key_words in zip(old.topics.current, old.key_words(), strict=True)
        if topic.id not in living
    ]
    waiting = {each.topic.id for each in old.waiting_labels}
    needed = waiting | old.topics.ancestors([*waiting, *(topic.id for topic in old.topics.current)])
    earlier = [topic for topic in old.topics.former if topic.id in needed and topic.id not in living]
    return Result(new.fitted, Topics(current, (*earlier, *ended)), old.annotations)


def _same_themes(old: Result, new: Result) -> dict[int, Topic]:
    """Pair the new model's seeded themes with old topics, by name.

    A seeded theme is the old topic of its name, and no other: else it would lose that name to an old label.
    """
    by_name = {topic.theme.label.casefold(): topic for topic in old.topics.current if topic.theme}
    by_name |= {label.casefold(): topic for label, topic in zip(old.labels, old.topics.current, strict=True)}
    found: dict[int, Topic] = {}
    for number, theme in enumerate(new.seeded_themes):
        if theme and (topic := by_name.get(theme.label.casefold())) and topic not in found.values():
            found[number] = topic
    return found


def _counterparts(old: Result, new: Result, heirs: dict[int, Topic | FormerTopic]) -> dict[int, Topic]:
    found = likeness(TopicProfiles.of(new), TopicProfiles.of(old))
    found.is_alike[_spoken_for(new, heirs)] = False
    found.is_alike[:, [topic in heirs.values() for topic in old.topics.current]] = False
    return {number: old.topics.current[other] for number, other in enumerate(counterparts(found)) if other != NONE}


def _returned_topics(old: Result, new: Result, heirs: dict[int, Topic | FormerTopic]) -> dict[int, FormerTopic]:
    """Pair new topics with the former ones whose labels are waiting.

    A topic that was merged into another stays that one's parent, so its label is for the user to place.
    """
    merged = old.topics.ancestors(old.topics.by_id)
    waiting = [each.topic for each in old.waiting_labels if each.topic.id not in merged]
    waiting_profiles = TopicProfiles.of_words(old.corpus.languages[0], [topic.key_words for topic in waiting])
    found = likeness(TopicProfiles.of(new), waiting_profiles)
    found.is_alike[_spoken_for(new, heirs)] = False
    return {number: waiting[other] for number, other in enumerate(counterparts(found)) if other != NONE}


def _spoken_for(new: Result, heirs: dict[int, Topic | FormerTopic]) -> list[bool]:
    """Mark the new topics that can take no counterpart: those that have one, and the seeded themes."""
    return [number in heirs or theme is not None for number, theme in enumerate(new.seeded_themes)]
