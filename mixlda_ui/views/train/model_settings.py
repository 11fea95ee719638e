"""Draw the settings of a Gibbs run.

Each widget shows and changes the workspace's own settings, so they survive a refresh.
"""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.sources import encoding_wait
from mixlda_core.export.sheets import file_stem
from mixlda_core.gibbs import settings as choices
from mixlda_core.gibbs.budget import estimate_seconds
from mixlda_core.gibbs.presets import PRESETS
from mixlda_core.support.errors import InputError
from mixlda_core.support.progress import rough_duration
from mixlda_core.support.saving import replacing
from mixlda_ui.state.links import link_query
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.views.train.seeding import seeded_themes
from mixlda_ui.widgets.binding import bound
from mixlda_ui.widgets.notices import reporting
from mixlda_ui.widgets.pickers import language_titles

_MODEL_HELP = (
    "**ADAP** weighs each word’s counts against its embedding, and leans on the embedding where counts are few. "
    "**DISC** is plain LDA. **GAUS** uses embeddings alone, and **SMIX** mixes the two in fixed shares."
)
_EMBEDDINGS_HELP = (
    "Vectors that say which words and texts are alike. **Automatic** takes a sentence encoder for a small "
    "collection, and asks before its one download: 90 MB for **English**, or 480 MB for **Multilingual**, which "
    "covers some 50 languages. Otherwise it takes the built-in English vectors, or learns them from your corpus."
)
_START_HELP = (
    "**Guided** starts from clusters of passages that mean much the same. **Themes** does so too, gives the common "
    "words a topic of their own, and thins each work’s own words. The others start at random, which is best to watch."
)
_ENGINES = {"fast": "Fast", "exact": "Exact (the paper’s; far slower)"}


def setting(space: Workspace, name: str, record: str = "settings") -> dict[str, Any]:
    """Return keywords that bind a widget to one field of the workspace's `settings` or `stream_settings`."""

    def change(value: Any) -> None:
        with reporting():
            setattr(space, record, replace(getattr(space, record), **{name: value}))

    return bound(f"{record}-{name}", getattr(getattr(space, record), name), change)


def _select(space: Workspace, label: str, name: str, titles: Mapping[str, str], **more: Any) -> None:
    """Draw a select box for one setting.

    A link or a project may bring a value that is not on offer, such as the name of a vector file.
    """
    value = getattr(space.settings, name)
    titles = {**titles, value: titles.get(value, value)}
    st.selectbox(label, list(titles), format_func=titles.__getitem__, filter_mode=None, **setting(space, name), **more)


def common_settings(space: Workspace) -> None:
    """Draw the fields for embeddings, topics, sweeps and seed, in the caller's horizontal container."""
    _select(space, "Embeddings", "embeddings", space.vectors.titles(), help=_EMBEDDINGS_HELP, width=240)
    st.number_input("Topics", 2, choices.MAX_TOPICS, width=130, **setting(space, "topics"))
    st.number_input(
        "Sweeps", 1, choices.MAX_SWEEPS, None, 100, placeholder=str(PRESETS[space.settings.preset].sweeps),
        help="How often every word’s topic is drawn again.", width=140, **setting(space, "sweeps"),
    )  # fmt: skip
    seed_help = "The same texts, settings and seed give the same topics."
    st.number_input("Seed", 0, choices.MAX_SEED, help=seed_help, width=130, **setting(space, "seed"))


def _expert_settings(space: Workspace) -> None:
    preset = PRESETS[space.settings.preset]
    with st.container(horizontal=True):
        _select(space, "Start", "preset", {name: each.title for name, each in PRESETS.items()}, help=_START_HELP)
        _select(space, "Engine", "engine", _ENGINES)
        st.number_input("Dimensions of the vectors (M)", 1, choices.MAX_DIMENSIONS, **setting(space, "dimensions"))
        consensus = (
            f"Above 1, the model starts from the topics that recur in so many runs. Try {choices.CONSENSUS_RUNS}."
        )
        st.number_input(
            "Consensus of runs",
            1,
            choices.MAX_CONSENSUS_RUNS,
            help=consensus,
            **setting(space, "consensus_runs"),
        )
    with st.container(horizontal=True):
        for name, label in (("passage_prior", "Passage prior (η)"), ("word_prior", "Word prior (λ)")):
            default = str(getattr(preset, name))
            st.number_input(label, 0.0001, 100.0, None, 0.01, "%g", placeholder=default, **setting(space, name))
        st.number_input("SMIX’s weight on counts (π)", 0.0, 1.0, step=0.1, **setting(space, "count_weight"))
        default = str(preset.refresh_every)
        st.number_input(
            "Sweeps between refreshes", 1, 1000, None, placeholder=default, **setting(space, "refresh_every")
        )
    st.checkbox("Hold the degrees of freedom between 1 and 30", **setting(space, "bounded_degrees"))


def _place(space: Workspace, file: Any, typed: str) -> Path:
    """Return the path of a vector file. An upload is first written to the workspace's own folder."""
    if file:
        name = ".".join(map(file_stem, file.name.rsplit(".", 2)))
        path = space.scratch / secrets.token_hex(8) / name
        with replacing(path) as copy:
            copy.write(file.getbuffer())
        return path
    path = Path(typed.strip(' "')).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    return path


def _vector_files(space: Workspace, corpus: Corpus) -> None:
    st.caption("A word2vec, GloVe, fastText (.vec) or MUSE file. For paired texts, aligned files or one for all.")
    given = {}
    for code, title, column in zip(
        corpus.languages, language_titles(corpus), st.columns(len(corpus.languages)), strict=True
    ):
        column.text(title)
        file = column.file_uploader("Vector file", key=f"vectors-{code}", label_visibility="collapsed")
        typed = "" if space.in_class else column.text_input("Or its path, for a file of gigabytes", key=f"path-{code}")
        if file or typed:
            given[code] = (file, typed)
    if st.button("Use these vectors", disabled=len(given) not in (1, len(corpus.languages))):
        with reporting():
            paths = {code: _place(space, *each) for code, each in given.items()}
            paths = {code: paths.get(code, next(iter(paths.values()))) for code in corpus.languages}
            space.settings = replace(space.settings, embeddings=space.vectors.add_files(paths))
        st.rerun()


def choose_settings(space: Workspace, corpus: Corpus) -> None:
    """Draw all the Train page's settings: the main ones, the seeded themes, and the expert ones folded away."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _select(space, "Model", "model", choices.MODEL_TITLES, help=_MODEL_HELP, width=240)
        common_settings(space)
        with st.container(width="content"):
            wait = encoding_wait(corpus, space.settings.embeddings, space.settings.is_guided)
            st.caption(f"Takes {rough_duration(estimate_seconds(corpus, space.settings))}{wait}")
    seeded_themes(space, corpus)
    with st.expander("Expert settings, your own vectors, and a link to share"):
        expert, vectors, link = st.tabs(["Expert settings", "Your own vectors", "Link"])
        with expert:
            _expert_settings(space)
        with vectors:
            _vector_files(space, corpus)
        with link:
            needs = "" if space.sample else " They need the same texts."
            st.caption(f"Everyone who opens this link and clicks Start gets the same topics.{needs}")
            st.code(f"{(st.context.url or '').partition('?')[0]}?{link_query(space)}", None, wrap_lines=True)
