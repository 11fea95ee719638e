"""Passages, documents and uses of a word, in their original spelling."""

import numpy as np
import streamlit as st

from mixlda_core.analysis.inference import counterparts
from mixlda_core.analysis.reading import find_word, strongest_passages, uses_in_context
from mixlda_core.figures.markup import concordance, passage_card, topic_key
from mixlda_core.figures.style import axis
from mixlda_core.figures.topics import topic_bars
from mixlda_core.result import Result
from mixlda_ui.views.why import ask_why, select_passage
from mixlda_ui.widgets.display import chart, download_csv, paged, pickable
from mixlda_ui.widgets.headings import select_topic
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.pickers import kept_document, language_titles, select_language
from mixlda_ui.widgets.session import kept, select, select_topics

_MOST_PASSAGES = 200
_CLICK = "Click any modelled word to see why it went to its topic."


def strongest(result: Result) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic = select_topic(result)
        cap = st.number_input("At most, from one work", 1, 50, width=180, **kept("per work", 2))
        passages = paged(strongest_passages(result, topic, _MOST_PASSAGES, cap), f"strongest-{topic}-{cap}")
    st.caption(f"The passages that are most about this topic, with its words highlighted. {_CLICK}")
    pickable([passage_card(result, passage, {topic}, chosen=-1) for passage in passages], "passages", ask_why)


def document(result: Result) -> None:
    corpus, names = result.corpus, result.names
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = kept_document(corpus, range(len(corpus.documents)))
        passages = paged(np.flatnonzero(corpus.passage_document == chosen).tolist(), f"document-{chosen}")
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
        st.html(topic_key(names, topics))
        pickable([passage_card(result, passage, topics, chosen=-1) for passage in passages], "passages", ask_why)
        st.caption(f"A small number gives each word’s topic in the sampler’s last draw. {_CLICK}")


def search(result: Result) -> None:
    corpus = result.corpus
    typed = st.text_input("A word", placeholder=result.top_words(1)[0][0], width=320, **kept("searched", ""))
    words = find_word(result, typed.strip()) if typed.strip() else []
    if typed.strip() and not words:
        notice(f"“{typed}” is not among the modelled words. It may be unused, too rare, a name or a stop word.")
    for word in words:
        side, uses = corpus.word_language[word], uses_in_context(result, word)
        shares = result.word_counts[word] / max(result.word_counts[word].sum(), 1e-9)
        ranked = [topic for topic in np.argsort(-shares, kind="stable")[:6].tolist() if shares[topic] >= 0.005]
        code, count = corpus.languages[side], corpus.word_frequencies[word]
        chart(topic_bars(result, shares, ranked, "Its topics", axis(tickformat=".0%")), f"word-topics-{code}")
        spread = f", of which {len(uses)} are shown, evenly spread" if len(uses) < count else ""
        remark(f"Uses in {language_titles(corpus)[side]}: {count:,}{spread}. Click one to see why it has its topic.")
        with st.container(height=440, border=False):
            pickable(concordance(uses, result.names), f"uses-{code}", ask_why)
        table = uses.drop(columns=["passage", "token"]).assign(topic=uses["topic"] + 1)
        download_csv(table.copy, "word_uses", key=f"uses-csv-{code}")


def find_counterparts(result: Result) -> None:
    titles = language_titles(result.corpus)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        passage = select_passage(result)
        side = select_language(result.corpus, "From")
        others = [other for other in range(len(titles)) if other != side]
        target = select("To", "target language", others, [titles[other] for other in others], width=220)
    topics = np.argsort(-np.nan_to_num(result.passage_shares[passage]), kind="stable")[:3].tolist()
    st.caption("Each side’s topics are worked out from its own words alone, so the pairing gives no hint.")
    asked, answers = st.columns(2)
    asked.html(topic_key(result.names, topics) + passage_card(result, passage, topics, languages=[side]))
    with answers:
        found = counterparts(result, passage, side, target)
        if not found:
            notice("This passage has no modelled word in that language.")
        for other, similarity in found:
            remark(f"Similarity {similarity:.2f}" + " · its own translation" * (other == passage))
            st.html(passage_card(result, other, topics, languages=[target], limit=200))
