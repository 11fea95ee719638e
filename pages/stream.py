"""The Stream page: play the documents in order through a model whose vocabulary grows.

When do new words enter the topics?
"""

from functools import partial

import streamlit as st

from mixlda_ui.state.streaming import stream_of
from mixlda_ui.state.workspace import STREAMING
from mixlda_ui.views.stream import stream_playing, stream_review
from mixlda_ui.widgets.headings import corpus_page
from mixlda_ui.widgets.running import live
from mixlda_ui.widgets.session import open_tab, workspace

space = workspace()
corpus = corpus_page(space, "Stream")
model = stream_of(space, corpus)
run = space.run(STREAMING)
has_stream = model and not (run and run.active)
parts = {
    "A word’s rank": stream_review.ranks,
    "New words": stream_review.arrivals,
    "Fixed vocabularies": stream_review.baselines,
    "Sensitivity": stream_review.sensitivity,
    "Add documents": stream_review.add_documents,
}
title, tab = open_tab("stream tab", ["Play", *(parts if has_stream else ())])
with tab:
    with st.container():
        if model and has_stream:
            stream_playing.mark_if_old(space, corpus, model)
    if model and title in parts:
        parts[title](space, model)
    else:
        stream_playing.choose_settings(space)
        live(space, STREAMING, partial(stream_playing.watch, space, corpus, model))
