"""The Corpus page, which is home: load texts, check how they were read, and choose the words.

What did I load, what was left out, and which words will be modelled?
"""

import streamlit as st

from mixlda_ui.state.models import edited_corpus
from mixlda_ui.state.workspace import LOADING
from mixlda_ui.views.corpus import corpus_overview, reading_choices, sources, word_choices
from mixlda_ui.views.topics import set_aside
from mixlda_ui.widgets.headings import heading
from mixlda_ui.widgets.running import finished
from mixlda_ui.widgets.session import open_tab, page_link, workspace

space = workspace()
if space.model:
    space.refresh(space.model)
corpus = space.corpus
if corpus:
    heading("Corpus", corpus.collection.name)
else:
    st.title("Find the themes in your texts", anchor=False)
with st.expander("Load other texts") if corpus else st.container():
    if not corpus:
        where = "your teacher’s computer" if space.in_class else "this computer"
        st.write(f"MixLDA finds topics in letters, novels, articles or speeches. No text leaves {where}.")
    sources.choose_texts(space)
    if not corpus and space.store.listings():
        page_link("Projects", "Or reopen a saved project")
with st.container():
    finished(space, LOADING)
with st.container():
    if corpus:
        corpus_overview.summary(space, corpus)
with st.container():
    reading_choices.reading_options(space)
if space.corpus is not corpus:
    st.rerun()

if corpus:
    parts = {
        "Words": lambda: word_choices.choose_words(space, corpus),
        "Stop lists": lambda: word_choices.edit_stop_lists(space, corpus),
        "Names": lambda: word_choices.review_names(space, corpus),
        "Works’ own words": lambda: set_aside.corpus_thinning(space, corpus),
        "Before and after": lambda: corpus_overview.preview(edited_corpus(space, corpus)),
        "Documents": lambda: corpus_overview.documents(space, corpus),
        "Receipt": lambda: corpus_overview.receipt(corpus, set_aside.planned_thinning(space, corpus)),
    }
    title, tab = open_tab("corpus tab", list(parts))
    with tab:
        parts[title]()
