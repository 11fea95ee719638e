"""Words in place of topics on Groups and Trends, and what a topic's own words say of a finding about it."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.words.agreement import typed_topic_words
from mixlda_core.analysis.words.concordance import concordance_among
from mixlda_core.analysis.words.rates import typed_measure
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.groups.subsets import scope_bar
from mixlda_ui.views.read.passages import QUERY_HELP, strongest_of
from mixlda_ui.views.read.search import concordance_page
from mixlda_ui.widgets.display import download_csv
from mixlda_ui.widgets.headings import offered_topics
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.session import kept, view

_MEASURED, _LISTS = "measured", "word lists"
_TOPICS, _WORDS = "Topics", "Words"
_LISTS_HELP = f"Each line is counted as one, and may have a name before a colon. {QUERY_HELP}"


def measured_scope(space: Workspace, model: Model) -> Scope:
    """Draw the scope's bar with a choice of topics or words. With words, the scope measures the typed lists."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measured = st.segmented_control("Look at", (_TOPICS, _WORDS), required=True, **kept(_MEASURED, _TOPICS))
        scope = scope_bar(space, model, with_unit=True)
    if measured != _WORDS:
        return scope
    offered = offered_topics(scope.result, with_families=True)
    first = [view()["topic"]] if view().get("topic") in offered else offered[:1]
    typed = st.text_area(
        "Words, or lists of words: one to a line",
        placeholder="Love: amour*, ma flamme",
        height="content",
        help=_LISTS_HELP,
        **kept(_LISTS, typed_topic_words(scope, first)),
    )
    with st.spinner("Counting"):
        measure = typed_measure(scope.result, typed, skips_missing=True)
    with st.container():
        if measure.left_out:
            notice(measure.left_out, "warning")
    return scope.measuring(measure)


def looking_at_words(typed: str) -> dict[str, str]:
    """Return what a view must hold for Groups and Trends to show these lists of words."""
    return {_MEASURED: _WORDS, _LISTS: typed}


def looking_at_topic(topic: int) -> dict[str, object]:
    """Return what a view must hold for Groups and Trends to show this topic or family."""
    return {_MEASURED: _TOPICS, "topic": topic, "trend topics": [topic]}


def show_evidence(scope: Scope, evidence: str, topics: Sequence[int] = ()) -> None:
    """Show a sentence on the words behind a finding, with a button that charts the words of these `topics`."""
    if not evidence:
        return
    notice(evidence, "evidence")
    if topics:
        words = looking_at_words(typed_topic_words(scope, topics))
        st.button("Chart these words", type="tertiary", icon=":material/abc:", on_click=view().update, args=(words,))


def read_behind(space: Workspace, model: Model, scope: Scope, column: int, documents: np.ndarray, name: str) -> None:
    """Show what lies behind a mark in some documents: a topic's strongest passages, or the uses of a list of words."""
    if scope.measure.queries:
        uses_among(space, model, scope, scope.measure.queries[column], documents)
    else:
        strongest_of(space, model, scope, column, documents, name)


def uses_among(
    space: Workspace, model: Model, scope: Scope, query: str, documents: np.ndarray, topic: int | None = None
) -> None:
    """Show the concordance of a query in some documents; with a `topic`, only of the uses that are in that."""
    found = concordance_among(scope.result, query, scope.subset, documents, topic)
    if not len(found.hits):
        remark("These documents have no use of it.")
        return
    concordance_page(space, model, found, f"{hash((query, topic, documents.tobytes()))}")
    download_csv(found.table, "concordance")
