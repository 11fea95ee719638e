"""What sets these authors, genres or speakers apart? Is that more than chance?"""

from mixlda_ui.views.groups import differences, keyness, metadata
from mixlda_ui.widgets.headings import model_page
from mixlda_ui.widgets.session import open_tab, workspace

space = workspace()
model = model_page(space, "Groups")
parts = {differences.TITLE: differences.differences, keyness.TITLE: keyness.group_words, metadata.TITLE: metadata.amend}
title, tab = open_tab("groups tab", list(parts))
with tab:
    parts[title](space, model)
