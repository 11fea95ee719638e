"""Draw and read what every comparison shares: settings, start, and the text that topics are scored against."""

from dataclasses import replace
from statistics import fmean

import pandas as pd
import streamlit as st

from mixlda_core.comparison import Comparison, Grid, run_grid
from mixlda_core.comparison.split import check_reference
from mixlda_core.corpus import Corpus, prepare_like
from mixlda_core.gibbs.budget import estimate_seconds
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
    """Replace a table's model codes by their titles."""
    return table.assign(model=table["model"].map(MODEL_TITLES))


def compared_settings(space: Workspace, as_trained: bool = False) -> Settings:
    """Return the runs' settings. Unless a start is chosen, it is random, or the Train page's if `as_trained`."""
    preset = view().get("compared start") or (space.settings.preset if as_trained else "random")
    return replace(space.settings, preset=preset, consensus_runs=1, themes=())


def asked_of(space: Workspace, grid: Grid) -> Asked:
    """List all that decides a comparison's runs."""
    shared = {name.replace("_", " "): value for name, value in vars(grid.settings).items()}
    own = {"model": grid.models, "topics": grid.topics, "embeddings": grid.embeddings, "dimensions": grid.dimensions}
    return {"start": shared.pop("preset"), **shared, **own, "seeds": grid.seeds, "reference corpus": space.reference}


def reference_corpus(space: Workspace, corpus: Corpus, run: Run) -> Corpus | None:
    """Clean the user's reference texts as the corpus was, if there are any."""
    return prepare_like(space.reference, corpus, run.progress) if space.reference else None


def grid_seconds(corpus: Corpus, grid: Grid) -> float:
    """Estimate the time of all a grid's runs on one core."""
    whole = fmean(estimate_seconds(corpus, replace(grid.settings, topics=topics)) for topics in grid.topics)
    fits = 2 if grid.checks_topics else 1
    return fits * grid.run_count * (1 - grid.held_out) * whole * fmean(grid.sizes)


def run_comparison(space: Workspace, corpus: Corpus, grid: Grid, run: Run) -> Comparison:
    """Do a grid's runs, apart from those that the workspace has kept."""
    space.check_run(corpus, max(grid.topics), grid_seconds(corpus, grid))
    guided = grid.settings.is_guided
    vectors = {source: space.vectors.load(corpus, source, run.progress, guided) for source in grid.sources}
    reference = reference_corpus(space, corpus, run)
    jobs = 1 if space.in_class else None
    return run_grid(corpus, grid, vectors, run.progress, reference=reference, folder=space.grid_folder, jobs=jobs)


def settings_title(space: Workspace) -> str:
    """Sum up the shared settings, as the title of their fold."""
    start = f", start “{PRESETS[preset].title}”" if (preset := view().get("compared start")) else ""
    return f"Settings: {space.settings.topics} topics, seed {space.settings.seed}{start}"


def shared_settings(space: Workspace, corpus: Corpus) -> None:
    """Draw the controls of the settings, the start and the reference corpus."""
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
        collection = read_documents(inputs, reading, run.progress)
        check_reference(corpus, prepare_like(collection, corpus, run.progress))
        space.reference = collection

    if inputs:
        start_button(space, "reference", "Use this reference", read, None)
