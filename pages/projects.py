"""The Projects page: reopen, rename, download, upload or delete saved projects and their steps."""

import streamlit as st

from mixlda_ui.views.projects import project_list
from mixlda_ui.widgets.headings import heading
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.session import workspace

space = workspace()
heading(
    "Projects", "Every finished run is saved with its texts and your labels. A later run of the same texts is a step."
)
if space.in_class:
    notice("Projects in a classroom last until the class ends. Download any that you want to keep.")
if listings := space.store.listings():
    project_list.project_list(space, listings)
else:
    st.write("There are no projects yet.")
project_list.upload(space)
if not space.in_class:
    remark(f"They are kept in {space.store.folder}")
