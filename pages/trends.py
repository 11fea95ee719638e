"""How does a topic vary by date, by author or genre, or along one work?"""

import streamlit as st

from mixlda_ui.views import trends
from mixlda_ui.widgets.headings import model_page
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.session import open_tab, select_topics, view, workspace

result = model_page(workspace(), "Trends").result
visible = result.visible_topics
first = [view()["topic"]] if view().get("topic") in visible else visible[:2]
topics = select_topics("Topics", "trend topics", result.names, visible, first)
if not topics:
    notice("Choose one or more topics.")
    st.stop()
parts = {"Over time": trends.over_time, "By category": trends.by_group, "Along one work": trends.along_work}
title, tab = open_tab("trends tab", list(parts))
with tab:
    parts[title](result, topics)
