"""Show passages and documents, in their original spelling."""

import math

import numpy as np
import streamlit as st

from mixlda_core.analysis.passages.inference import counterparts, translation_standing
from mixlda_core.analysis.passages.selection import part_count
from mixlda_core.figures.markup import passage_card, topic_key
from mixlda_core.figures.style import axis
from mixlda_core.figures.topics import topic_bars
from mixlda_core.model.result import Result
from mixlda_core.support.wording import counted
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.groups.subsets import scope_bar
from mixlda_ui.views.read.passages import quotable_cards, strongest_of
from mixlda_ui.views.read.why import ask_why, select_passage
from mixlda_ui.widgets.display import chart, paged
from mixlda_ui.widgets.headings import select_topic
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.pickers import kept_document, language_titles, select_language
from mixlda_ui.widgets.session import kept, select, select_topics

#: Where works are few, each gives more of the strongest passages, so that there are at least so many.
_FEWEST_SHOWN = 16
_CLICK = "Any grey words are common or thinned. Click a modelled word to see why it went to its topic."


def strongest(space: Workspace, model: Model) -> None:
    """Draw the tab with the passages that are most about the chosen topic."""
    scope = scope_bar(space, model)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic = select_topic(scope.result, with_families=True)
        usual = math.ceil(_FEWEST_SHOWN / max(scope.unit_count(scope.documents), 1))
        cap = st.number_input("At most, from one work", 1, 50, width=180, **kept("per work", max(2, usual)))
    st.caption(f"The passages that are most about this topic, with its words highlighted. {_CLICK}")
    strongest_of(space, model, scope, topic, scope.documents, "strongest", cap, ask_why)


def document(space: Workspace, model: Model) -> None:
    """Draw the tab with one document, its words coloured by topic, beside a chart of its main topics."""
    scope = scope_bar(space, model)
    result = scope.result
    corpus = scope.result.corpus
    names = scope.result.names
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = kept_document(corpus, np.flatnonzero(scope.subset.holds(result)).tolist())
        passages = np.flatnonzero(corpus.passage_document == chosen).tolist()
        parts = [(passage, part) for passage in passages for part in range(part_count(corpus, passage))]
        shown = paged(parts, f"document-{chosen}", size=8 if len(parts) == len(passages) else 1)
    shares = np.nan_to_num(result.document_shares[chosen])
    ranked = sorted(result.visible_topics, key=lambda topic: -shares[topic])
    if not shares.any():
        notice("No word of this document is left after cleaning, so it has no topics.")
    text, summary = st.columns([5, 2], gap="large")
    with summary:
        topics = select_topics("Topics to colour", f"coloured-{chosen}", names, ranked, ranked[:5])
        chart(
            topic_bars(result, shares, ranked[:8], "Its main topics", axis(tickformat=".0%", nticks=3)),
            "document-topics",
        )
    with text:
        st.html(topic_key(result, topics))
        quotable_cards(space, model, shown, topics, ask_why)
        st.caption(f"A small number gives each word’s topic in the sampler’s last draw. {_CLICK}")


def find_counterparts(result: Result) -> None:
    """Draw the tab that finds, for one side of a passage, the likest passages in another language."""
    titles = language_titles(result.corpus)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        passage = select_passage(result)
        side = select_language(result.corpus, "From")
        others = [other for other in range(len(titles)) if other != side]
        target = select("To", "target language", others, [titles[other] for other in others], width=220)
    topics = np.argsort(-np.nan_to_num(result.passage_shares[passage]), kind="stable")[:3].tolist()
    st.caption("Each side’s topics are worked out from its own words alone, so the pairing gives no hint.")
    asked, answers = st.columns(2)
    asked.html(topic_key(result, topics) + passage_card(result, passage, topics, languages=[side]))
    with answers:
        found = counterparts(result, passage, side, target)
        if not found:
            notice("This passage has no modelled word in that language.")
        elif result.corpus.collection.is_paired and (standing := translation_standing(result, passage, side, target)):
            ties = f" Topics alone cannot tell it from {counted(standing.ties, 'other')}." if standing.ties else ""
            remark(f"Of {result.corpus.passage_count:,} passages, the translation is number {standing.place:,}.{ties}")
            if standing.place > len(found):
                found.append((passage, standing.similarity))
        for other, similarity in found:
            own = " · its own translation" if other == passage else ""
            remark(f"Similarity {similarity:.2f}{own}")
            st.html(passage_card(result, other, topics, languages=[target], limit=200))
