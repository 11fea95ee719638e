"""Draw the top of a page: its title, what it is about, and what to do first if there is nothing to show."""

import streamlit as st

from mixlda_core.corpus import Corpus
from mixlda_core.model.result import Result
from mixlda_ui.state.workspace import LOADING, STREAMING, TRAINING, Model, Workspace
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.running import finished
from mixlda_ui.widgets.session import page_link, select, view


def heading(title: str, about: str) -> None:
    """Draw a page's title, with a quiet line beside it on what the page is about."""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.title(title, anchor=False, width="content")
        with st.container(key="about"):
            remark(about)


def _is_busy(space: Workspace, *names: str) -> bool:
    return any(run.active for run in map(space.run, names) if run)


def corpus_page(space: Workspace, title: str) -> Corpus:
    """Head a page that needs a corpus. Without one, the page ends here."""
    if space.model:
        space.refresh(space.model)
    corpus = space.corpus
    about = ""
    if corpus:
        about = f"{corpus.collection.name} · {corpus.passage_count:,} passages · {corpus.token_count:,} tokens"
    heading(title, about)
    waits_for = (LOADING,) if corpus else (LOADING, TRAINING)
    is_busy = _is_busy(space, *waits_for)
    with st.container():
        for name in waits_for:
            if _is_busy(space, name):
                finished(space, name)
        if corpus and not is_busy and space.has_unread_changes:
            notice("Your last change on the Corpus page has not taken effect. That page says why.", "warning")
    if not corpus and not is_busy:
        notice("There are no texts yet. Load your own, or try a sample.")
        page_link("Corpus", "Go to Corpus")
    if space.corpus is not corpus:
        st.rerun()
    if not corpus or is_busy:
        st.stop()
    return corpus


def save_problem(space: Workspace, model: Model) -> None:
    """Warn that a model is not saved, if it is not, and offer to save it again."""
    if model.problem:
        notice(
            f"This model is not saved. {model.problem} Save it again, or download it on the Export page.",
            "warning",
        )
        st.button("Save again", on_click=space.save, args=(model,))


def current_model(space: Workspace, title: str) -> Model | None:
    """Head a page about the current model, with the progress of any that is on its way."""
    if model := space.model:
        space.refresh(model)
    heading(
        title,
        f"{model.name} · {model.result.settings.title} · {model.result.topic_count} topics" if model else "",
    )
    with st.container():
        finished(space, TRAINING)
        finished(space, STREAMING)
        if model:
            save_problem(space, model)
    if space.model is not model:
        st.rerun()
    return model


def point_to_training(space: Workspace) -> None:
    """Say that there are no topics yet and link to the page to go to, unless a run is under way."""
    if _is_busy(space, TRAINING, STREAMING):
        return
    if space.corpus:
        notice("There are no topics yet. Train a model.")
        page_link("Train", "Go to Train")
    else:
        notice("There are no topics yet. Load texts, or try a sample.")
        page_link("Corpus", "Go to Corpus")


def model_page(space: Workspace, title: str) -> Model:
    """Head a page that needs a model. Without one, the page ends here."""
    if not (model := current_model(space, title)):
        point_to_training(space)
        st.stop()
    return model


def offered_topics(result: Result, with_families: bool = False) -> list[int]:
    """List the visible topics, and the chosen one even if it is hidden, so that its own buttons lead to it.

    Families come first, and are numbered on from the last topic, as in `topic_measure`.
    """
    count = result.topic_count
    families = range(count, count + len(result.measured_families)) if with_families else ()
    return [*families, *(k for k in range(count) if not result.notes[k].hidden or k == view().get("topic"))]


def select_topic(result: Result, with_hidden: bool = False, with_families: bool = False) -> int:
    """Draw the box for the topic or family that is chosen on every page, and return it."""
    topics = offered_topics(result, with_families)
    if with_hidden or not topics:
        topics = list(range(result.topic_count))
    titles = [
        f"{name} (hidden)" if note.hidden else name for name, note in zip(result.names, result.notes, strict=True)
    ]
    titles += [family.title for family in result.measured_families]
    return select("Topic", "topic", topics, [titles[topic] for topic in topics])
