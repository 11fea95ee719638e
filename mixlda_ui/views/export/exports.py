"""Offer a model's files for download, and apply the model to new documents."""

import io
from functools import partial

import streamlit as st
from markupsafe import Markup

from mixlda_core.api import inferred_tables
from mixlda_core.export.commands import command_files, commands_text
from mixlda_core.export.files import table_writers, workbook, zip_bytes
from mixlda_core.export.mallet import MalletFiles
from mixlda_core.export.methods import methods_paragraph
from mixlda_core.export.report import report_html
from mixlda_core.export.sheets import file_stem
from mixlda_core.export.tables import table_makers
from mixlda_core.model.result import Result
from mixlda_core.projects.project import SUFFIX, write_project
from mixlda_core.reading.inputs import read_documents
from mixlda_core.runs.run import Run
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.answers import answer_button
from mixlda_ui.widgets.display import download, download_csv, show_table
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.pickers import more_documents
from mixlda_ui.widgets.session import kept

_ABOUT = {
    "topics": "Each topic’s label, size, coherence, key words and commonest words.",
    "topic_words": "A hundred words of each topic, with probabilities.",
    "document_topics": "Each document’s metadata and topic shares.",
    "passage_topics": "The same for each passage.",
    "trace": "What the sampler did, sweep by sweep.",
    "stream_words": "Each topic’s top words after each batch.",
    "languages": "Coherence and weight on counts, by language.",
    "common_words": "The words that go with every theme.",
    "thinned_words": "Each work’s own words that were thinned.",
    "topic_pairs": "Which topics occur together, and which share words.",
    "families": "The families of topics that you named.",
    "quotations": "The quotations that you kept, with their citations.",
    "topic_checks": "Whether each topic holds in unseen texts, with the evidence.",
    "validation": "Each topic’s precision, recall and prevalence, from your blind reading.",
    "codes": "What each reader said of each passage.",
    "receipt": "What was read, and what was left out.",
}
_BUTTON_WIDTH = 230


def _project_bytes(model: Model) -> bytes:
    file = io.BytesIO()
    write_project(model.result, file, model.name)
    return file.getvalue()


def downloads(model: Model) -> None:
    """Draw a download button for each table, the report, the workbook, the zips and the project file."""
    result = model.result
    stem = file_stem(model.name)
    tables, others = st.columns(2, border=True)
    with tables:
        st.subheader("Tables", anchor=False)
        comma = st.toggle("My Excel writes numbers with a decimal comma (0,5)", **kept("decimal comma", False))
        for name, make in table_makers(result).items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                download_csv(make, name, width=_BUTTON_WIDTH)
                st.caption(_ABOUT[name])
    files = [
        (
            "Report",
            "For a co-author or reviewer: each kept figure with its evidence, then the topics. It opens offline.",
            lambda: report_html(result, model.name),
            f"{stem}-report.html",
        ),
        ("Excel workbook", "Every table in one file.", lambda: workbook(result), f"{stem}-results.xlsx"),
        (
            "All CSV tables",
            "A zip, with the settings in run.json.",
            lambda: zip_bytes(table_writers(result, comma)),
            f"{stem}-tables.zip",
        ),
        (
            "MALLET files",
            "State, topic keys, document topics and word weights.",
            lambda: zip_bytes(MalletFiles(result).writers),
            f"{stem}-mallet.zip",
        ),
        (
            "Project file",
            "The texts, model and labels, to reopen on any computer.",
            lambda: _project_bytes(model),
            stem + SUFFIX,
        ),
    ]
    with others:
        st.subheader("Report and other files", anchor=False)
        for label, about, make_file, file_name in files:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                download(label, make_file, file_name, width=_BUTTON_WIDTH)
                st.caption(about)
        st.caption("**Figures:** every chart has PNG and SVG buttons at its top right.")


def methods(result: Result) -> None:
    """Show the methods paragraph, with a button that downloads it."""
    st.subheader("Methods paragraph", anchor=False)
    paragraph = methods_paragraph(result)
    st.html(Markup('<div class="passage">{}</div>').format(paragraph))
    download("Methods paragraph", lambda: paragraph, "methods.txt")


def commands(result: Result) -> None:
    """Show the commands that repeat the analysis, if there are any, and offer them and their files for download."""
    if not (script := commands_text(result)):
        return
    st.subheader("Commands that repeat this analysis", anchor=False)
    st.code(script, None, wrap_lines=True)
    with st.container(horizontal=True):
        for name, text in ({"commands.txt": script} | command_files(result)).items():
            download(name, partial(str, text), name)


def new_documents(space: Workspace, model: Model) -> None:
    """Infer the topic shares of uploaded documents, and show them with buttons to download the tables."""
    st.subheader("Apply this model to new documents", anchor=False)
    inputs, reading = more_documents(
        "They are cleaned as the model’s own were. The topics do not change.",
        "new documents",
        model.result.corpus,
    )

    def work(run: Run) -> object:
        return inferred_tables(model.result, read_documents(inputs, reading, run.progress), run.progress)

    asked = {"files": inputs, "way of reading them": reading}
    if not (inputs or space.run("inferring")):
        return
    if answer := answer_button(space, "inferring", "Work out their topics", work, model, asked):
        tables, sentences = answer
        notice(" ".join(sentences))
        shown = tables["document_topics"].copy()
        shown.insert(1, "share of words known", tables["known_words"]["known_share"], allow_duplicates=True)
        show_table(shown)
        if unusual := int((tables["receipt"]["status"] != "read").sum()):
            notice(f"Skipped, empty or otherwise notable: {unusual:,}. The receipt says why.", "warning")
        with st.container(horizontal=True):
            for name, table in tables.items():
                download_csv(table.copy, f"new_{name}")
