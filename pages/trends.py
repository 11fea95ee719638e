"""How does a topic or a word vary by date, by author or genre, or along one work? What rises and falls?"""

from mixlda_ui.views.groups.word_lists import measured_scope
from mixlda_ui.views.trends import charts
from mixlda_ui.widgets.headings import model_page
from mixlda_ui.widgets.session import open_tab, workspace

space = workspace()
model = model_page(space, "Trends")
scope = measured_scope(space, model)
parts = {
    "Over time": charts.over_time,
    "Rise and fall": charts.rise_and_fall,
    "By category": charts.by_group,
    "Heat map": charts.heat_map,
}
if not scope.measure.queries:
    parts["Along one work"] = charts.along_work
is_timeless = len({document.date for document in model.result.corpus.documents}) == 1
is_one_work = is_timeless and "Along one work" in parts and scope.unit_count(scope.documents) == 1
title, tab = open_tab("trends tab", list(parts), "Along one work" if is_one_work else "")
with tab:
    parts[title](space, model, scope)
