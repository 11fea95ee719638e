"""Show passages, documents and the uses of a word, in their original spelling."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.passages.citations import cited_uses
from mixlda_core.analysis.passages.inference import counterparts
from mixlda_core.analysis.passages.selection import find_word, part_count, uses_in_context, uses_of
from mixlda_core.analysis.words.set_aside import uses_set_aside
from mixlda_core.figures.markup import concordance, passage_card, topic_key
from mixlda_core.figures.style import axis
from mixlda_core.figures.topics import topic_bars
from mixlda_core.model.result import Result
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.groups.subsets import scope_bar
from mixlda_ui.views.read.passages import quotable_cards, strongest_of
from mixlda_ui.views.read.why import ask_why, select_passage
from mixlda_ui.widgets.display import chart, download_csv, paged, pickable
from mixlda_ui.widgets.headings import select_topic
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.pickers import kept_document, language_titles, select_language
from mixlda_ui.widgets.session import kept, select, select_topics

_CLICK = "Any grey words are common or thinned. Click a modelled word to see why it went to its topic."
_USES_SHOWN = 200


def strongest(space: Workspace, model: Model) -> None:
    """Draw the tab with the passages that are most about the chosen topic."""
    scope = scope_bar(space, model)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic = select_topic(scope.result)
        cap = st.number_input("At most, from one work", 1, 50, width=180, **kept("per work", 2))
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


def all_uses(scope: Scope, word: int) -> pd.DataFrame:
    """Tabulate every use of a word in the scope's documents, with citations, for download."""
    uses = uses_in_context(scope.result, word, scope.result.corpus.token_count, scope.documents)
    return scope.stamped(cited_uses(scope.result.corpus, uses))


def search(space: Workspace, model: Model) -> None:
    """Draw the tab that shows a typed word's topics, and its uses in context."""
    scope = scope_bar(space, model)
    result = scope.result
    corpus = scope.result.corpus
    typed = st.text_input("A word", placeholder=result.key_words(1)[0][0], width=320, **kept("searched", ""))
    words = find_word(result, typed.strip()) if typed.strip() else []
    if typed.strip() and not words:
        notice(f"“{typed}” is not among the modelled words. It may be unused, too rare, a name or a stop word.")
    for word in words:
        side = corpus.word_language[word]
        uses = uses_in_context(result, word, _USES_SHOWN, scope.documents)
        shares = result.fitted.word_counts[word] / corpus.word_frequencies[word]
        remark(uses_set_aside(result, word))
        ranked = [topic for topic in np.argsort(-shares, kind="stable")[:6].tolist() if shares[topic] >= 0.005]
        code = corpus.languages[side]
        count = len(uses_of(corpus, word, scope.documents))
        title = "Its topics, in all documents" if str(scope.subset) else "Its topics"
        chart(topic_bars(result, shares, ranked, title, axis(tickformat=".0%")), f"word-topics-{code}")
        spread = f", of which {len(uses)} are shown, evenly spread; the download has all" if len(uses) < count else ""
        remark(f"Uses in {language_titles(corpus)[side]}: {count:,}{spread}. Click one to see why it has its topic.")
        with st.container(height=440, border=False):
            pickable(concordance(uses, result), f"uses-{code}", ask_why)
        download_csv(partial(all_uses, scope, word), "word_uses", key=f"uses-csv-{code}")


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
        for other, similarity in found:
            own = " · its own translation" if other == passage else ""
            remark(f"Similarity {similarity:.2f}{own}")
            st.html(passage_card(result, other, topics, languages=[target], limit=200))
