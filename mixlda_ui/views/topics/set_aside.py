"""Show the words that are set aside, the common ones and each work's own, and let the user have any back."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from mixlda_core.analysis.topics.remarks import unit_advice
from mixlda_core.analysis.topics.topic_sources import suggested_unit
from mixlda_core.analysis.words.set_aside import (
    common_share,
    common_words,
    thinned_table,
    thinned_words,
    thinning_summary,
)
from mixlda_core.corpus import Corpus, CorpusOptions
from mixlda_core.corpus.thinning import corpus_works, thinned_tokens, why_not_thinned
from mixlda_core.corpus.units import metadata_columns
from mixlda_core.model.stages import Action
from mixlda_ui.state import jobs, loading
from mixlda_ui.state.workspace import LOADING, Model, Workspace
from mixlda_ui.views.topics.mending import revise_button
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.display import download_csv, show_table
from mixlda_ui.widgets.fresh_fit import warn_of_fresh_fit
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.running import give_a_moment
from mixlda_ui.widgets.session import select

TITLE = "Set aside"
_OFFERED = 500
_THINNING = {None: "Automatic", True: "On", False: "Off"}
Apply = Callable[[CorpusOptions], None]


def _common(space: Workspace, model: Model) -> None:
    result = model.result
    st.subheader("Common words", anchor=False)
    if not result.fitted.has_common_topic:
        return notice("This model has no topic for common words. The start “Themes”, on the Train page, gives one.")
    table = common_words(result)
    remark(
        f"{common_share(result):.0%} of the tokens go with every theme alike, so they have a topic of their own that "
        "counts in no share. A word can be common in one passage and belong to a theme in the next."
    )
    titles = {"word": "Word", "tokens": "Common uses", "share": "% of its uses"}
    show_table(table.assign(tokens=table["tokens"].round(), share=(100 * table["share"]).round()), titles, height=320)
    offered = table["word"][:_OFFERED].unique()
    key = f"called-{id(model)}"
    words = st.multiselect("Words that matter to you", offered, select_all=False, accept_new_options=True, key=key)
    with st.container(horizontal=True):
        revise_button(space, model, "Call them back", Action.CALL_BACK, (), words)
        download_csv(lambda: table, "common_words")
    return None


def _thinning_choices(corpus: Corpus, apply: Apply) -> None:
    options = corpus.options
    columns = ["", *metadata_columns(corpus.documents)]
    with st.container(horizontal=True):
        switch = _THINNING[options.thin_own_words]
        values = {title: value for value, title in _THINNING.items()}
        binding = bound("thinning", switch, lambda title: apply(replace(options, thin_own_words=values[title])))
        st.selectbox("Thinning", list(values), width=160, filter_mode=None, **binding)
        binding = bound(
            f"unit-{id(corpus)}", corpus_works(corpus).column, lambda new: apply(replace(options, unit=new))
        )
        st.selectbox("One work is", columns, format_func=lambda name: name or "each document", width=240, **binding)


def _own_words(corpus: Corpus, table: pd.DataFrame, why_not: str, apply: Apply) -> None:
    _thinning_choices(corpus, apply)
    if table.empty:
        return notice(f"Nothing is thinned: {why_not or 'no work uses a word far more than the others'}.")
    remark(
        "Names, places and tics that one work uses far more than the others would become topics, so the model passes "
        f"over their excess: {thinning_summary(corpus, table)}. Reading still shows every word."
    )
    works = sorted(table["work"].unique())
    work = select("Show", "thinned work", [None, *works], ["All works", *works])
    shown = table if work is None else table[table["work"] == work]
    show_table(shown, {"word": "Word", "work": "Work", "tokens": "Thinned", "kept": "Kept"}, height=320)
    offered = shown["word"][:_OFFERED].unique()
    key = f"spared-{id(corpus)}"
    words = st.multiselect("Words that you study", offered, select_all=False, accept_new_options=True, key=key)
    with st.container(horizontal=True):
        kept = replace(corpus.options, keep_words=(*corpus.options.keep_words, *words))
        st.button("Keep them whole", disabled=not words, on_click=apply, args=(kept,))
        download_csv(lambda: table, "thinned_words")
    return None


def planned_thinning(space: Workspace, corpus: Corpus) -> pd.DataFrame:
    """Tabulate the words that the next run will thin. The run itself also spares any seed words."""
    return thinned_table(corpus, thinned_tokens(corpus, space.settings.thins_by_default))


def corpus_thinning(space: Workspace, corpus: Corpus) -> None:
    """Show on the Corpus page what the next run will thin, with the controls that change it."""

    def apply(options: CorpusOptions) -> None:
        with reporting():
            loading.choose_words(space, options)
            give_a_moment(space, LOADING)

    why_not = why_not_thinned(corpus, space.settings.thins_by_default)
    _own_words(corpus, planned_thinning(space, corpus), why_not, apply)


def _refit(space: Workspace, model: Model, options: CorpusOptions) -> None:
    with reporting():
        jobs.refit(space, model, options)


def set_aside(space: Workspace, model: Model) -> None:
    """Draw the tab of a model's common words and thinned words."""
    result = model.result
    if not (settings := result.gibbs):
        return notice("A stream sets no words aside.")
    common, own = st.columns(2, gap="large")
    with common:
        _common(space, model)
    with own:
        st.subheader("Each work’s own words", anchor=False)
        why_not = why_not_thinned(result.fitted.corpus, settings.thins_by_default)
        warn_of_fresh_fit(space, result.fitted.corpus)
        _own_words(result.fitted.corpus, thinned_words(result), why_not, partial(_refit, space, model))
        st.caption("A change here fits the model again. Labels carry over, and Undo takes it back.")
    return None


def offer_unit(space: Workspace, model: Model) -> None:
    """Offer to fit again with a metadata column as the unit, if the topics follow that column."""
    result = model.result
    if result.gibbs and (found := suggested_unit(result)):
        notice(unit_advice(result))
        options = replace(result.corpus.options, unit=found[0], thin_own_words=True)
        warn_of_fresh_fit(space, result.fitted.corpus)
        st.button("Make it the unit and rerun", on_click=_refit, args=(space, model, options))
