"""The Corpus page, which is home: load texts, check how they were read, and choose the words.

What did I load, what needs my attention, and which words will be modelled?
"""

import streamlit as st

from mixlda_ui.state.models import edited_corpus
from mixlda_ui.views.corpus import attention, changes, corpus_overview, reading_choices, sources, word_choices
from mixlda_ui.views.topics import set_aside
from mixlda_ui.widgets.headings import heading
from mixlda_ui.widgets.session import open_tab, workspace

space = workspace()
if space.model:
    space.refresh(space.model)
corpus = space.corpus
# Each part has a container of its own, so that one which comes or goes does not move the others.
with st.container():
    if corpus:
        heading("Corpus", corpus.collection.name)
    else:
        st.title("Find the themes in your texts", anchor=False)
        where = "your teacher’s computer" if space.in_class else "this computer"
        st.write(f"MixLDA finds topics in letters, novels, articles or speeches. No text leaves {where}.")
sources.choose_texts(space, is_open=not corpus)
with st.container():
    changes.loading_status(space)
with st.container():
    if corpus:
        corpus_overview.summary(space, corpus)
with st.container():
    attention.offer_pairing(space)
    if corpus:
        attention.what_needs_attention(space, corpus)
with st.container():
    reading_choices.tei_unit(space)
if space.corpus is not corpus:
    st.rerun()

if corpus:
    parts = {
        "Words": lambda: word_choices.choose_words(space, corpus),
        "Documents": lambda: corpus_overview.documents(space, corpus),
        reading_choices.TITLE: lambda: reading_choices.reading_options(space),
        "Stop lists": lambda: word_choices.edit_stop_lists(space, corpus),
        "Names": lambda: word_choices.review_names(space, corpus),
        "Works’ own words": lambda: set_aside.corpus_thinning(space, corpus),
        "Before and after": lambda: corpus_overview.preview(edited_corpus(space, corpus)),
        "Receipt": lambda: corpus_overview.receipt(corpus, set_aside.planned_thinning(space, corpus)),
    }
    title, tab = open_tab("corpus tab", list(parts))
    with tab:
        parts[title]()
elif changes.is_stuck(space):
    reading_choices.reading_options(space)
