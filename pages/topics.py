"""The Topics page: read, label and mend the current model's topics.

What is each topic about, what shall I call it, and how do I mend it?
"""

from mixlda_ui.views.topics import families, mending, set_aside, topic_detail, topic_overview
from mixlda_ui.views.topics.waiting_labels import waiting_labels
from mixlda_ui.widgets.headings import model_page
from mixlda_ui.widgets.session import open_tab, workspace
from mixlda_ui.widgets.undo import undo_controls

space = workspace()
model = model_page(space, "Topics")
undo_controls(space, model)
waiting_labels(space, model)
families.changed_families(model.result)
parts = {
    "All topics": lambda: topic_overview.cards(space, model),
    "One topic": lambda: topic_detail.one_topic(space, model),
    mending.TITLE: lambda: mending.merge_and_split(space, model),
    set_aside.TITLE: lambda: set_aside.set_aside(space, model),
    families.TITLE: lambda: families.families(space, model),
    "Map": lambda: topic_overview.topic_map(model.result),
    "Table": lambda: topic_overview.table(model.result),
}
title, tab = open_tab("topics tab", list(parts))
with tab:
    parts[title]()
