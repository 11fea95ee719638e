"""What is each topic about, how good is it, and what shall I call it?"""

from mixlda_ui.views import topic_detail, topic_overview
from mixlda_ui.views.loose_notes import loose_notes
from mixlda_ui.widgets.headings import model_page
from mixlda_ui.widgets.session import open_tab, workspace
from mixlda_ui.widgets.undo import undo_controls

space = workspace()
model = model_page(space, "Topics")
undo_controls(space, model)
loose_notes(space, model)
parts = {
    "All topics": lambda: topic_overview.cards(model.result),
    "One topic": lambda: topic_detail.one_topic(space, model),
    "Map": lambda: topic_overview.topic_map(model.result),
    "Table": lambda: topic_overview.table(model.result),
}
title, tab = open_tab("topics tab", list(parts))
with tab:
    parts[title]()
