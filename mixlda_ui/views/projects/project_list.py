"""Show the saved projects, and open an uploaded one."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from mixlda_core.export.sheets import file_stem
from mixlda_core.projects.project import SUFFIX
from mixlda_core.projects.store import Listing
from mixlda_ui.state import models
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.projects.project_steps import facts, open_step, step_list
from mixlda_ui.widgets.binding import bound, popover
from mixlda_ui.widgets.display import download, paged
from mixlda_ui.widgets.notices import notice, reporting
from mixlda_ui.widgets.session import go_to


def _rename(space: Workspace, key: str, name: str) -> None:
    with reporting():
        if name.strip():
            space.store.rename(key, name.strip())
            if space.model and space.model.key == key:
                space.refresh(space.model)


def _delete(space: Workspace, key: str) -> None:
    with reporting():
        space.store.delete(key)
        if space.model and space.model.key == key:
            space.model.key = ""
            space.model.problem = "Its project was deleted."


def _row(space: Workspace, listing: Listing) -> None:
    key = listing.key
    manifest = listing.manifest
    about = facts(
        manifest.step(), manifest.annotations, f"{listing.saved:%d %b %Y, %H:%M}", f"{listing.size / 1e6:.1f} MB"
    )
    title = manifest.name
    if space.model and space.model.key == key:
        title += " (open)"
    with st.container():
        st.html(Markup('<b><bdi>{}</bdi></b><div class="quiet">{}</div>').format(title, about))
        if listing.problem:
            notice(listing.problem, "warning")
    if st.button("Open", key=f"open-{key}", type="primary", disabled=bool(listing.problem)):
        open_step(space, key)
    with popover("Rename", f"rename-{key}", disabled=bool(listing.problem)):
        st.text_input(
            "Name", max_chars=120, **bound(f"name-{key}", manifest.name, lambda name: _rename(space, key, name))
        )
    download("Download", space.store.path(key).read_bytes, file_stem(manifest.name) + SUFFIX, key=f"download-{key}")
    with st.popover("Delete", key=f"ask-{key}"):
        if len(manifest.steps) > 1:
            st.caption(f"All {len(manifest.steps)} steps go, with their labels and notes.")
        st.button("Delete it for good", key=f"delete-{key}", on_click=_delete, args=(space, key))


def project_list(space: Workspace, listings: Sequence[Listing]) -> None:
    """Draw a page of projects, each with its history and buttons to open, rename, download and delete it."""
    for listing in paged(listings, "projects"):
        with st.container(border=True, key=f"project-{listing.key}"):
            with st.container(horizontal=True, vertical_alignment="center"):
                _row(space, listing)
            if len(listing.manifest.steps) > 1:
                step_list(space, listing.key, listing.manifest, expanded=listing is listings[0])


def upload(space: Workspace) -> None:
    """Draw the uploader for a project file, which opens it on the Topics page."""
    if file := st.file_uploader("Open a project file (.mixlda)"):
        with st.spinner("Opening"):
            models.open_upload(space, file)
        go_to("Topics")
