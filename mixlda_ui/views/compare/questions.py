"""Answer a reviewer's questions, each by a grid of runs over several seeds."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mixlda_core import comparison
from mixlda_core.comparison import MEASURES, Answer, Comparison, Grid
from mixlda_core.comparison.choices import embedding_names
from mixlda_core.comparison.race import start_note
from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.sources import choose_source
from mixlda_core.figures import comparisons as figures
from mixlda_core.gibbs.budget import most_topics
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import rough_duration
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.compare.comparison_settings import (
    asked_of,
    compared_settings,
    grid_seconds,
    run_comparison,
    with_model_titles,
)
from mixlda_ui.widgets.answers import answer_button
from mixlda_ui.widgets.display import chart, download_csv, show_table
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.session import kept, select

_TEST_TITLES = {
    "seeds": "Seeds",
    "mean": "Mean",
    "sd": "Spread (SD)",
    "difference": "Lead over DISC",
    "difference_low": "Corrected 95%: from",
    "difference_high": "to",
    "p_corrected": "p (corrected)",
    "verdict": "Verdict",
}
_DOTS = "Each dot is one seed with its own held-out text, and the bar is their mean."

_TESTED = (
    "A paired t-test over the seeds. The p-value and the interval are both corrected for several comparisons, by "
    "Holm’s method."
)


def _seeds(name: str, default: int) -> int:
    return st.number_input("Seeds", 2, 50, width=130, **kept(f"seeds of {name}", default))


def _whole_numbers(label: str, name: str, default: list[int]) -> tuple[int, ...]:
    typed = st.text_input(label, width=320, **kept(name, ", ".join(map(str, default))))
    parts = typed.replace(",", " ").replace(";", " ").split()
    if not parts or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise InputError(f"Give whole numbers with commas between them, such as {', '.join(map(str, default))}.")
    return tuple(map(int, parts))


def _ask(
    space: Workspace,
    corpus: Corpus,
    name: str,
    question: Callable[[pd.DataFrame, str], Answer],
    as_trained: bool = False,
    **varied: Any,
) -> tuple[pd.DataFrame, pd.DataFrame, str] | None:
    """Offer to run a grid. Once it has run: state the answer, and return the runs, its table and the measure."""
    grid = Grid(settings=compared_settings(space, as_trained), **varied)
    seconds = grid_seconds(corpus, grid)
    work = partial(run_comparison, space, corpus, grid)
    st.caption(
        f"{grid.run_count} runs: {rough_duration(seconds)} on one core. If you cancel, finished runs are kept "
        "for next time."
    )
    done: Comparison | None = answer_button(space, name, "Find out", work, corpus, asked_of(space, grid))
    if not done:
        return None
    measures = [measure for measure in MEASURES if done.runs[measure].notna().any()] or ["npmi"]
    verdict = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = select(
            "Measure", "measure", measures, [MEASURES[each] for each in measures], width=220, filter_mode=None
        )
        answer = question(done.runs, measure)
        download_csv(answer.table.copy, name)
        download_csv(done.runs.copy, "comparison")
    with verdict:
        notice(answer.sentence)
        st.caption(f"{start_note(done.grid.settings)} {done.note}")
        if len(done.failures):
            notice(
                f"Runs that failed and are left out: {len(done.failures)}. {done.failures['error'].iloc[0]}",
                "warning",
            )
    return done.runs, answer.table, measure


def difference(space: Workspace, corpus: Corpus) -> None:
    """Draw the tab “Is the difference real?”."""
    st.write(
        "One run’s score varies about as much as the models differ. This repeats all four, and tests each "
        "against plain LDA (DISC)."
    )
    if found := _ask(space, corpus, "differences", comparison.model_differences, seeds=_seeds("differences", 5)):
        runs, table, measure = found
        chart(
            figures.seed_spread(runs, measure, MEASURES[measure], with_model_titles(runs)["model"].tolist()),
            "spread-over-seeds",
            _DOTS,
        )
        show_table(with_model_titles(table), {"model": "Model"} | _TEST_TITLES)
        st.caption(_TESTED)


def embeddings(space: Workspace, corpus: Corpus) -> None:
    """Draw the tab “Which embeddings?”."""
    titles = {source: title for source, title in space.vectors.titles().items() if source != "auto"}
    default = [source for source in titles if source in (choose_source(corpus, space.settings.embeddings), "corpus")]
    with st.container(horizontal=True):
        binding = kept("compared sources", default, set(titles).issuperset)
        sources = st.multiselect(
            "Embeddings to try", list(titles), format_func=titles.__getitem__, select_all=False, **binding
        )
        dimensions = _whole_numbers("Dimensions to try", "compared dimensions", [12, 24, 48])
        seeds = _seeds("embeddings", 4)
    varied: dict[str, Any] = {
        "models": ("adap", "disc"),
        "embeddings": tuple(sources),
        "dimensions": dimensions,
        "seeds": seeds,
    }
    if found := _ask(space, corpus, "embeddings", comparison.embedding_choice, as_trained=True, **varied):
        runs, table, measure = found
        labels = (runs["model"].str.upper() + ", " + embedding_names(runs)).str.removesuffix(", ").tolist()
        chart(figures.seed_spread(runs, measure, MEASURES[measure], labels), "spread-by-embeddings", _DOTS)
        show_table(
            with_model_titles(table),
            {"model": "Model", "embeddings": "Embeddings", "dimensions_kept": "Dimensions used"} | _TEST_TITLES,
        )
        st.caption(_TESTED)


def topic_count(space: Workspace, corpus: Corpus) -> None:
    """Draw the tab that fits several numbers of topics, and suggests a range."""
    scaled = {round(space.settings.topics * factor) for factor in (0.25, 0.5, 0.75, 1, 1.5, 2)}
    default = sorted(topics for topics in scaled if 2 <= topics <= min(most_topics(corpus), 500)) or [2]
    with st.container(horizontal=True):
        topics, seeds = (
            _whole_numbers("Numbers of topics to try", "compared topics", default),
            _seeds("topics", 3),
        )
    if not (
        found := _ask(
            space,
            corpus,
            "topic_sweep",
            comparison.topic_sweep,
            as_trained=True,
            models=(space.settings.model,),
            topics=topics,
            seeds=seeds,
        )
    ):
        return
    _, table, measure = found
    rows = (
        (
            {
                "sound_topics": "Sound topics",
                "holding_topics": "Topics that hold",
                measure: MEASURES[measure],
                "stability": "Stability",
            },
            "The shaded range is suggested: the fewest topics that give nearly the most sound ones, which hold "
            "in unseen texts and are distinct and stable. Stability is the share of top words that survive another "
            "seed.",
        ),
        (
            {"diversity": "Diversity", "mean_alpha": "E[α]", "mean_beta": "E[β]", "mean_pi": "E[π]"},
            "More topics leave fewer counts for each (α), and change the embeddings’ say (β) and the weight on "
            "counts (π).",
        ),
    )
    for titles, how in rows:
        shown = {name: title for name, title in titles.items() if table[name].notna().any()}
        for column, (name, title) in zip(st.columns(len(titles)), shown.items(), strict=False):
            with column:
                chart(figures.against_topics(table, name, title), f"{name}-by-topics")
        st.caption(how)
    show_table(table, {"topics": "Topics", "seeds": "Seeds", **rows[0][0], "suggested": "Suggested"})


def corpus_size(space: Workspace, corpus: Corpus) -> None:
    """Draw the tab “Does size matter?”."""
    st.write(
        "Embeddings should help most where text is scarce. This fits ADAP and DISC to an eighth, a quarter, "
        "half and all of your training text."
    )
    varied: dict[str, Any] = {"models": ("adap", "disc"), "sizes": (0.125, 0.25, 0.5, 1.0), "seeds": _seeds("sizes", 4)}
    if found := _ask(space, corpus, "learning_curve", comparison.learning_curve, **varied):
        _, table, measure = found
        figure = figures.curves(table, "passages", "mean", "sd", ("Passages to learn from", MEASURES[measure]))
        chart(figure, "learning-curve", "The mean over the seeds, and their spread (one standard deviation).")
        show_table(with_model_titles(table), {"passages": "Passages", "model": "Model"} | _TEST_TITLES)
        st.caption(_TESTED)
