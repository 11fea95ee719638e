"""Show what was loaded: the totals, the documents, the receipt, and one passage before and after cleaning."""

from collections import Counter

import numpy as np
import pandas as pd
import streamlit as st

from mixlda_core.analysis.words.set_aside import thinning_receipt
from mixlda_core.corpus import Corpus, describe_choices, full_receipt, preview_passage
from mixlda_core.corpus.explain import first_look
from mixlda_core.export.tables import metadata_table, receipt_table
from mixlda_core.figures.markup import cleaning_preview, passage_name
from mixlda_core.reading.metadata.iso_dates import shown_date
from mixlda_core.reading.work import excerpt
from mixlda_ui.state import jobs, loading
from mixlda_ui.state.models import edited_corpus
from mixlda_ui.state.workspace import LOADING, Workspace
from mixlda_ui.widgets.display import download_csv, show_table
from mixlda_ui.widgets.fresh_fit import warn_of_fresh_fit
from mixlda_ui.widgets.notices import notice, remark, reporting
from mixlda_ui.widgets.running import give_a_moment
from mixlda_ui.widgets.session import go_to, kept, page_link

_STATUSES = {"skipped": "skipped", "empty": "empty", "duplicate": "repeated", "notice": "with a notice"}
_PREVIEWED_WORDS = 800
_NOTICES_SHOWN = 8
_EXCERPT = 160


def summary(space: Workspace, corpus: Corpus) -> None:
    """Show a corpus's totals, the button that finds its topics, and what was left out or guessed."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.metric("Documents", f"{len(corpus.documents):,}")
        st.metric(
            "Passages",
            f"{corpus.passage_count:,}",
            help="Long texts are cut, so that each part has few themes.",
        )
        st.metric("Tokens", f"{corpus.token_count:,}", help="The running words that are left after cleaning.")
        st.metric("Vocabulary", f"{len(corpus.vocabulary):,}", help="The distinct words among the tokens.")
        with st.container(width="content", gap="xsmall"):
            if st.button(f"Find {space.settings.topics} topics", type="primary", icon=":material/play_arrow:"):
                jobs.find_topics(space, corpus)
                go_to("Topics", **{"topics tab": "All topics"})
            page_link("Train", "Or choose a model and watch it")
    warn_of_fresh_fit(space, corpus)
    remark(" · ".join(f"{choice.name}: {choice.value}" for choice in describe_choices(corpus)))
    lines = full_receipt(corpus)
    notices = [line for line in lines if line.status == "notice"][:_NOTICES_SHOWN]
    counts = Counter(line.status for line in lines) - Counter(notice=len(notices))
    if parts := [f"{counts[status]:,} {title}" for status, title in _STATUSES.items() if counts[status]]:
        notice(
            f"Files, rows or documents to know about: {', '.join(parts)}. The Receipt tab says why.",
            "warning",
        )
    if notices:
        with st.expander(f"What was left out or guessed ({len(notices)})", icon=":material/info:"):
            for line in notices:
                remark(f"{line.name}: {line.detail}")
            if space.source:
                st.caption("Put text back, or change a guess, under “Columns, dates, metadata sheet and encoding”.")
    remark(first_look(edited_corpus(space, corpus).documents[0]))


def preview(corpus: Corpus) -> None:
    """Show one passage before and after cleaning, with the reason for each dropped word."""
    binding = kept("previewed", 1, lambda number: number <= corpus.passage_count)
    passage = st.number_input("Passage", 1, corpus.passage_count, width=200, **binding) - 1
    remark(passage_name(corpus, passage))
    dropped: Counter[tuple[str, str]] = Counter()
    for side in corpus.sides_of(passage):
        fates = preview_passage(corpus, passage, side)[:_PREVIEWED_WORDS]
        st.html(cleaning_preview(corpus.passage_text(passage, side), fates))
        dropped.update((fate.reason, fate.word or fate.original) for fate in fates if fate.reason)
    st.caption("On the left, struck-out words are dropped. On the right is what the model sees.")
    if dropped:
        words = pd.DataFrame(list(dropped), columns=["Why dropped", "Words"])
        show_table(words.groupby("Why dropped", as_index=False).agg(", ".join), row_height=60)


def documents(space: Workspace, corpus: Corpus) -> None:
    """Show the table of documents and their metadata, in which some can be ticked and left out."""
    own = {
        "id": [document.id for document in corpus.documents],
        "text as read": [excerpt(document.text, _EXCERPT) for document in corpus.documents],
        "passages": np.bincount(corpus.passage_document, minlength=len(corpus.documents)),
        "tokens": np.diff(corpus.document_offsets),
    }
    edited = edited_corpus(space, corpus)
    table = pd.concat([pd.DataFrame(own), metadata_table(edited, [*own, "dated", "date from"])], axis=1)
    if any(sources := [document.date_source for document in edited.documents]):
        table.insert(2, "dated", [shown_date(document.date) for document in edited.documents])
        table.insert(3, "date from", sources)
    shown = show_table(table, key=f"documents-{id(corpus)}", on_select="rerun", selection_mode="multi-row")
    ids = [corpus.documents[row].id for row in shown.selection.rows]
    if st.button("Leave the ticked documents out", disabled=not ids):
        with reporting():
            loading.leave_documents_out(space, corpus, ids)
            give_a_moment(space, LOADING)
        st.rerun()
    if corpus.collection.credit:
        remark(corpus.collection.credit)


def receipt(corpus: Corpus, thinned: pd.DataFrame) -> None:
    """Show what became of each file or document, with those that were simply read last."""
    lines = receipt_table(corpus, thinning_receipt(corpus, thinned))
    titles = {"name": "File or document", "status": "What became of it", "detail": "How or why"}
    show_table(lines.sort_values("status", key=lambda status: status == "read", kind="stable"), titles)
    download_csv(lambda: lines, "receipt")
