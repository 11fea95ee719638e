"""What every comparison shares: settings, start, and the text that topics are scored against."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from mixlda_core.comparison import Grid
from mixlda_core.corpus import Corpus, prepare_like
from mixlda_core.gibbs.presets import PRESETS
from mixlda_core.gibbs.settings import MODEL_TITLES, Settings
from mixlda_core.reading.inputs import read_documents
from mixlda_core.runs.run import Run
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.train.model_settings import common_settings
from mixlda_ui.widgets.answers import Asked
from mixlda_ui.widgets.notices import remark
from mixlda_ui.widgets.pickers import more_documents
from mixlda_ui.widgets.running import start_button
from mixlda_ui.widgets.session import select, view

SCORE_TITLES = {
    "model": "Model",
    "topics": "Topics",
    "npmi": "Coherence (NPMI)",
    "window_npmi": "Windowed NPMI",
    "c_v": "C_v",
    "diversity": "Diversity",
    "retrieval": "Retrieval accuracy",
    "similar_word_topics": "Topics of similar words",
    "mean_pi": "E[π]",
    "seconds": "Seconds",
}
SCORES_EXPLAINED = (
    "Coherence, by passage (NPMI) or by sliding window (windowed NPMI, C_v), is higher when a topic’s top words "
    "meet more often. Diversity is 1 when no two topics share a top word."
)


def with_model_titles(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(model=table["model"].map(MODEL_TITLES))


def compared_settings(space: Workspace, as_trained: bool = False) -> Settings:
    """Unless a start is chosen, models meet on a random one, and a setting is tried `as_trained`."""
    preset = view().get("compared start") or (space.settings.preset if as_trained else "random")
    return replace(space.settings, preset=preset, consensus_runs=1, themes=())


def asked_of(space: Workspace, grid: Grid) -> Asked:
    """All that decides a comparison's runs."""
    shared = {name.replace("_", " "): value for name, value in vars(grid.settings).items()}
    own = {"model": grid.models, "topics": grid.topics, "embeddings": grid.embeddings, "dimensions": grid.dimensions}
    return {"start": shared.pop("preset"), **shared, **own, "seeds": grid.seeds, "reference corpus": space.reference}


def reference_corpus(space: Workspace, corpus: Corpus, run: Run) -> Corpus | None:
    return prepare_like(space.reference, corpus, run.progress) if space.reference else None


def settings_title(space: Workspace) -> str:
    start = f", start “{PRESETS[preset].title}”" if (preset := view().get("compared start")) else ""
    return f"Settings: {space.settings.topics} topics, seed {space.settings.seed}{start}"


def shared_settings(space: Workspace, corpus: Corpus) -> None:
    with st.container(horizontal=True):
        common_settings(space)
        reason = (
            "By default, models are compared from a random start, where they differ only in the say that they give "
            "embeddings. Embeddings and numbers of topics are tried with the start of the Train page."
        )
        titles = ["To suit the question", *(preset.title for preset in PRESETS.values())]
        select("Start", "compared start", ["", *PRESETS], titles, help=reason, width=220, filter_mode=None)
    if space.settings.themes:
        remark("Your seeded themes are left out of comparisons.")
    if space.reference:
        remark(f"Topics are scored against {space.reference.name} ({len(space.reference.documents):,} documents).")
        st.button("Score against held-out passages instead", on_click=setattr, args=(space, "reference", None))
        return
    label = "A reference corpus to score against (optional). Without one, a quarter of your texts is held out."
    inputs, reading = more_documents(label, "reference", corpus)

    def read(run: Run) -> None:
        space.reference = read_documents(inputs, reading, run.progress)

    if inputs:
        start_button(space, "reference", "Use this reference", read, None)
