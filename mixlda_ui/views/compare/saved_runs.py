"""Put any saved runs of one corpus side by side."""

import pandas as pd
import streamlit as st

from mixlda_core.analysis.topics.side_by_side import side_by_side
from mixlda_core.comparison import score_table
from mixlda_core.corpus import Corpus
from mixlda_core.model.result import Result
from mixlda_core.projects.manifest import corpus_key
from mixlda_core.runs.run import Run
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.compare.comparison_settings import SCORE_TITLES, SCORES_EXPLAINED, reference_corpus
from mixlda_ui.views.compare.four_models import show_side_by_side
from mixlda_ui.widgets.answers import answer_button
from mixlda_ui.widgets.display import download_csv, show_table
from mixlda_ui.widgets.notices import notice, remark

_MOST_RUNS = 5


def saved_runs(space: Workspace, corpus: Corpus) -> None:
    """Draw the tab “Saved runs”."""
    key = corpus_key(corpus)
    manifests = [(listing.key, listing.manifest) for listing in reversed(space.store.listings())]
    steps = [
        (each, manifest.name, step)
        for each, manifest in manifests
        if manifest.corpus_key == key
        for step in manifest.steps
    ]
    if len(steps) < 2:
        return notice(
            "This takes two or more saved runs of these documents. Train again with another model, seed or "
            "number of topics."
        )
    titles = {
        (each, step.number): f"Run {number}: {step.description.partition(';')[0]}"
        for number, (each, _, step) in enumerate(steps, 1)
    }
    names = {each: name for each, name, _ in steps}
    chosen = st.multiselect(
        "Runs", list(titles), list(titles)[-2:], lambda each: f"{titles[each]} ({names[each[0]]})",
        max_selections=_MOST_RUNS, select_all=False,
    )  # fmt: skip

    def work(run: Run) -> tuple[pd.DataFrame, pd.DataFrame]:
        results: dict[str, Result] = {}
        for each in chosen:
            run.progress(len(results) / len(chosen), "Opening the projects")
            results[titles[each]] = space.store.open(*each)[1]
        return score_table(results, reference_corpus(space, corpus, run), run.progress), side_by_side(results)

    asked = {"runs": {each: titles[each] for each in chosen}, "reference corpus": space.reference}
    if found := answer_button(space, "saved runs", "Put them side by side", work, corpus, asked):
        scores, matched = found
        show_table(scores, SCORE_TITLES)
        remark(
            f"Scored against the {scores['reference'].iloc[0]}. {SCORES_EXPLAINED} Single runs cannot tell a lead "
            "from chance: for that, ask “Is the difference real?”."
        )
        with st.container(horizontal=True):
            download_csv(scores.copy, "scores")
            download_csv(matched.copy, "side_by_side")
        show_side_by_side(matched)
    return None
