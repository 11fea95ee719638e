"""Mend a model from the Topics page: merge, split, move words, and see what changed."""

from collections.abc import Callable, Sequence

import streamlit as st

from mixlda_core.analysis.topics.changes import renumbering
from mixlda_core.figures.cards import before_and_after
from mixlda_core.fitting.suggestions import likely_merges, likely_splits
from mixlda_core.gibbs.themes import theme_of
from mixlda_core.model.result import Result
from mixlda_core.model.stages import Action
from mixlda_ui.state import jobs
from mixlda_ui.state.workspace import TRAINING, Model, Workspace
from mixlda_ui.views.topics.consensus import offer_consensus
from mixlda_ui.views.train.seeding import set_themes
from mixlda_ui.widgets.display import pickable
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.running import give_a_moment
from mixlda_ui.widgets.session import go_to, select, view

TITLE = "Merge and split"
_SEED_WORDS = 5
_HELP = {Action.STOP: "For words that belong in no topic. Your labels, merges and splits stay."}


def revise_button(
    space: Workspace,
    model: Model,
    label: str,
    action: Action,
    topics: Sequence[int],
    words: Sequence[str] | None = None,
) -> None:
    """Draw a button that revises the model. It waits for any run to end, and for the `words` of an action on words."""

    def click() -> None:
        with reporting():
            if action is Action.STOP:
                jobs.stop_words(space, model, words or ())
            else:
                jobs.revise(space, model, action, topics, words or ())
            view()["topics tab"] = "All topics"
            view()["topic"] = min(topics, default=view().get("topic", 0))
            give_a_moment(space, TRAINING)

    run = space.run(TRAINING)
    is_ready = not (run and run.active) and (words is None or len(words) > 0)
    st.button(label, key=f"{label}-{action}", on_click=click, disabled=not is_ready, help=_HELP.get(action))


def what_changed(result: Result, show_topic: Callable[[int], None]) -> None:
    """Show the revised topics before and after, if the model's last stage was a revision."""
    if not result.fitted.stages[-1].is_revision:
        return
    before, after = before_and_after(result)
    with st.expander("Before and after your last change", expanded=True):
        left, right = st.columns(2)
        left.caption("Before")
        left.html(before)
        right.caption("After")
        with right:
            pickable(after, "revised-cards", show_topic)
        remark(renumbering(result))


def _other_topic(result: Result, topic: int, label: str) -> int:
    others = [other for other in range(result.topic_count) if other != topic]
    names = result.names
    return select(label, "merge with", others, [names[other] for other in others])


def merge_and_split(space: Workspace, model: Model) -> None:
    """Draw the tab that suggests merges and splits, and lets the user choose others."""
    result = model.result
    names = model.result.names
    if not result.gibbs:
        return notice("A stream cannot be mended. Fit the same texts on the Train page.")
    st.caption("A change takes seconds, since it goes on from the present topics. Undo takes it back.")
    merging, splitting = st.columns(2, gap="large")
    with merging:
        st.subheader("Are two topics one thing?", anchor=False)
        merges = likely_merges(result)
        for first, second, likeness in merges:
            with st.container(border=True, gap="xsmall"):
                remark(f"“{names[first]}” and “{names[second]}” are {likeness:.0%} alike in words and passages.")
                revise_button(space, model, f"Merge {first + 1} and {second + 1}", Action.MERGE, (first, second))
        if not merges:
            remark("No two topics are much alike in their words and passages.")
        first = select("Merge", "merged", range(result.topic_count), names)
        second = _other_topic(result, first, "with")
        revise_button(space, model, "Merge them", Action.MERGE, (first, second))
    with splitting:
        st.subheader("Is one topic two things?", anchor=False)
        splits = likely_splits(result)
        for topic, halves, _ in splits:
            with st.container(border=True, gap="xsmall"):
                one, other = map(", ".join, halves)
                remark(f"“{names[topic]}” has some passages on {one}; and others on {other}.")
                revise_button(space, model, f"Split {topic + 1}", Action.SPLIT, (topic,))
        if not splits:
            remark("No topic falls clearly into two.")
        topic = select("Split", "split", range(result.topic_count), names)
        revise_button(space, model, "Split it", Action.SPLIT, (topic,))
    return offer_consensus(space, model)


def mend_words(space: Workspace, model: Model, topic: int, shown: Sequence[str]) -> None:
    """Offer to take words out of a topic, pin them to it or stop them, and list the topic's rules on words."""
    result = model.result
    key = f"stop-{id(model)}-{topic}"
    words = st.multiselect("Words to mend", shown, select_all=False, accept_new_options=True, key=key)
    with st.container(horizontal=True):
        if result.gibbs:
            revise_button(space, model, "Take them out of this topic", Action.REMOVE, (topic,), words)
            revise_button(space, model, "Pin them to it", Action.PIN, (topic,), words)
        revise_button(space, model, "Stop them and rerun", Action.STOP, (), words)
    for pinned, lead in ((True, "Pinned to it"), (False, "Taken out of it")):
        if ruled := [rule.word for rule in result.fitted.rules if (rule.topic, rule.pinned) == (topic, pinned)]:
            remark(f"{lead}: {', '.join(result.corpus.vocabulary[word] for word in ruled)}.")


def mend_topic(space: Workspace, model: Model, topic: int) -> None:
    """Offer to merge a topic with another, split it, or make it a seeded theme of the next run."""
    result = model.result
    if not result.gibbs:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = _other_topic(result, topic, "Merge it with")
        revise_button(space, model, "Merge them", Action.MERGE, (topic, other))
        revise_button(space, model, "Split it in two", Action.SPLIT, (topic,))
        if st.button("Seed the next run with it", key=f"seed-{result.topics.current[topic].id}"):
            with reporting():
                theme = theme_of(result.labels[topic], result.key_words(_SEED_WORDS)[topic])
                others = [each for each in space.settings.seeded if each.label != theme.label]
                set_themes(space, [*others, theme])
            go_to("Train")
