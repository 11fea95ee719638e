"""The Compare models page: fit several models of one corpus, and score them against each other.

Does ADAP beat DISC, GAUS and SMIX on my corpus? Which K?
"""

import streamlit as st

from mixlda_ui.views.compare import four_models, questions, saved_runs
from mixlda_ui.views.compare.comparison_settings import settings_title, shared_settings
from mixlda_ui.widgets.headings import corpus_page
from mixlda_ui.widgets.session import open_tab, workspace

space = workspace()
corpus = corpus_page(space, "Compare")
parts = {
    "Four models": four_models.four_models,
    "Is the difference real?": questions.difference,
    "Which embeddings?": questions.embeddings,
    "How many topics?": questions.topic_count,
    "Does size matter?": questions.corpus_size,
    "Saved runs": saved_runs.saved_runs,
}
with st.expander(settings_title(space), key="comparison settings"):
    shared_settings(space, corpus)
title, tab = open_tab("compare tab", list(parts))
with tab:
    parts[title](space, corpus)
