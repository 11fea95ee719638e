"""Name families of topics, from a tree that suggests them, and show which topics occur together."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from mixlda_core.analysis.topics.family_tree import family_key_words, suggested_families
from mixlda_core.analysis.topics.naming_families import LONGEST_NAME, new_family
from mixlda_core.analysis.topics.together import company_sentence, pairs_table, topic_company
from mixlda_core.figures.families import topics_together, tree_of_topics
from mixlda_core.model.families import PlacedFamily
from mixlda_core.model.result import Result
from mixlda_core.support.errors import InputError
from mixlda_core.support.wording import counted
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.groups.word_lists import looking_at_topic
from mixlda_ui.views.read import blind
from mixlda_ui.widgets.display import chart, download_csv
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.session import go_to, kept, select_topics, view

TITLE = "Families"
#: In the view: the form's name, and the name of the family that it changes, if any.
_NAME = "family name"
_CHANGED = "changed family"
_ENTRY = Markup('<b><bdi>{}</bdi></b> <span class="quiet">{:.1%} of the tokens</span><div dir="auto">{}</div>')
_HOW_TO_READ_TREE = (
    "Topics that share words and passages join early. A thick branch is a suggested family. Click a fork to choose "
    "its topics."
)
_HOW_TO_READ_PAIRS = (
    "How often two topics’ words share a passage, against what chance would give topics of their sizes. "
    "A dot marks a pair that clearly occurs together. That may come of a genre or a period that has both. Click a "
    "cell to choose its pair."
)


def _chosen(result: Result) -> str:
    """Where the view keeps the form's topics. Their numbers mean nothing in another model."""
    return f"family topics {hash(result.topics.current)}"


def _choose(result: Result, topics: Sequence[int]) -> None:
    view()[_chosen(result)] = sorted(set(topics))


def _fill_form(result: Result, topics: Sequence[int] = (), name: str = "") -> None:
    _choose(result, topics)
    view().update({_NAME: name, _CHANGED: name})


def _entry(result: Result, title: str, topics: tuple[int, ...]) -> Markup:
    return _ENTRY.format(title, result.topic_shares[list(topics)].sum(), " · ".join(family_key_words(result, topics)))


def _named_family(space: Workspace, model: Model, family: PlacedFamily) -> None:
    result = model.result
    key = f"family-{hash(family.name)}"

    def remove() -> None:
        with reporting():
            space.annotate(model, lambda annotations: annotations.without_family(family.name))

    st.html(_entry(result, family.title, family.topics))
    if family.changes:
        notice(" ".join([*family.changes, "To accept that, click Change and save it."]), "warning")
    with st.container(horizontal=True):
        if family in result.measured_families:
            topic = result.topic_count + result.measured_families.index(family)
            if st.button("Read it", f"read-{key}"):
                go_to("Read", **{"topic": topic, "read tab": "Strongest passages"})
            if st.button("Read blind", f"blind-{key}"):
                go_to("Read", **{"topic": topic, "read tab": blind.TITLE, "blind sample": blind.NEW_SAMPLE})
            if any(each.date for each in result.corpus.documents) and st.button("Over time", f"trend-{key}"):
                go_to("Trends", **looking_at_topic(topic), **{"trends tab": "Over time"})
            if st.button("By group", f"groups-{key}"):
                go_to("Groups", **looking_at_topic(topic), **{"groups tab": "What sets a group apart"})
        change = partial(_fill_form, result, family.topics, family.name)
        st.button("Change", f"change-{key}", type="tertiary", on_click=change)
        st.button("Remove", f"remove-{key}", type="tertiary", on_click=remove)


def _form(space: Workspace, model: Model) -> None:
    result = model.result
    changed = next((each.name for each in result.families if each.name == view().get(_CHANGED)), "")

    def save() -> None:
        with reporting():
            family = new_family(result, view().get(_NAME, ""), view().get(_chosen(result), ()))
            if family.name.casefold() in {each.name.casefold() for each in result.families} - {changed.casefold()}:
                raise InputError(f"There is a family “{family.name}” already. Click its Change, or give another name.")
            space.annotate(model, lambda annotations: annotations.with_family(family, changed))
            _fill_form(result)

    select_topics("Topics of the family", _chosen(result), result.names, range(result.topic_count), [], most=None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Its name", placeholder="Such as Love", max_chars=LONGEST_NAME, **kept(_NAME, ""))
        st.button("Save the family" if changed else "Name the family", type="primary", on_click=save)
        if changed:
            st.button("Cancel", type="tertiary", on_click=_fill_form, args=(result,))


def _suggestions(result: Result, suggested: Sequence[tuple[int, ...]]) -> None:
    for topics in suggested:
        numbers = "+".join(str(topic + 1) for topic in topics)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(_entry(result, f"Topics {numbers}", topics))
            st.button(f"Choose {numbers}", on_click=_choose, args=(result, topics))


def families(space: Workspace, model: Model) -> None:
    """Draw the tab: the named families, the tree with its suggestions and form, and the pairs that occur together."""
    result = model.result
    for family in result.families:
        with st.container(border=True):
            _named_family(space, model, family)
    if not result.visible_topics:
        notice("Every topic is hidden.")
        return
    named = {family.topics for family in result.families}
    suggested = suggested_families(result)
    found = "No topics clearly share both words and passages, so no family is suggested."
    if suggested:
        found = f"Shared words and passages suggest {counted(len(suggested), 'group')} of kindred topics."
    notice(f"{found} Name any topics as a family, to read, chart and test them as one. Nothing is merged.")
    tree, form = st.columns(2, gap="large")
    with tree:
        chart(tree_of_topics(result), "topic-tree", _HOW_TO_READ_TREE, partial(_choose, result))
    with form:
        _form(space, model)
        remark(
            "Choose by meaning, before you look at a test: topics picked for going one way will go that way together."
        )
        _suggestions(result, [topics for topics in suggested if topics not in named])
    st.subheader("Which topics occur together?", anchor=False)
    notice(company_sentence(result))
    if topic_company(result).is_tested:
        chart(topics_together(result), "topics-together", _HOW_TO_READ_PAIRS, partial(_choose, result))
        download_csv(partial(pairs_table, result), "topic_pairs")


def changed_families(result: Result) -> None:
    """Say which families are not as they were named, unless their own tab is open and says so."""
    with st.container():
        for family in result.families if view().get("topics tab") != TITLE else ():
            if family.notice:
                notice(f"{family.notice} See the {TITLE} tab.", "warning")
