"""Show what was loaded: the totals, the documents, the receipt, and one passage before and after cleaning."""

from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mixlda_core.analysis.words.set_aside import thinning_receipt
from mixlda_core.corpus import Corpus, describe_choices, preview_passage
from mixlda_core.corpus.explain import first_look
from mixlda_core.export.tables import metadata_table, receipt_table
from mixlda_core.figures.markup import cleaning_preview, passage_name
from mixlda_core.reading.metadata.iso_dates import shown_date
from mixlda_core.reading.work import excerpt
from mixlda_ui.state import jobs, loading
from mixlda_ui.state.models import edited_corpus
from mixlda_ui.state.workspace import LOADING, Workspace
from mixlda_ui.views.corpus.changes import change
from mixlda_ui.views.corpus.subset_choices import choose_subset
from mixlda_ui.widgets.display import download_csv, show_table
from mixlda_ui.widgets.encoder_offer import start_or_offer
from mixlda_ui.widgets.fresh_fit import warn_of_fresh_fit
from mixlda_ui.widgets.notices import remark
from mixlda_ui.widgets.session import go_to, kept, page_link

_PREVIEWED_WORDS = 800
_EXCERPT = 160


def _find_topics(space: Workspace, corpus: Corpus) -> None:
    jobs.find_topics(space, corpus)
    go_to("Topics", **{"topics tab": "All topics"})


def summary(space: Workspace, corpus: Corpus) -> None:
    """Show a corpus's totals, the button that finds its topics, and how its first document begins."""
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
            run = space.run(LOADING)
            label = f"Find {space.settings.topics} topics"
            if st.button(label, type="primary", icon=":material/play_arrow:", disabled=bool(run and run.active)):
                start_or_offer(space, corpus, partial(_find_topics, space, corpus))
            page_link("Train", "Or choose a model and watch it")
    warn_of_fresh_fit(space, corpus)
    with st.container(gap=None):
        remark(" · ".join(f"{choice.name}: {choice.value}" for choice in describe_choices(corpus)))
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
    choose_subset(space, corpus.documents)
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
    leave_out = partial(change, space, loading.leave_documents_out, ids)
    st.button("Leave the ticked documents out", disabled=not ids, on_click=leave_out)
    if corpus.collection.credit:
        remark(corpus.collection.credit)


def receipt(corpus: Corpus, thinned: pd.DataFrame) -> None:
    """Show what became of each file or document, then a sheet's unused rows, and last what was simply read."""
    lines = receipt_table(corpus, thinning_receipt(corpus, thinned))
    titles = {"name": "File or document", "status": "What became of it", "detail": "How or why"}
    unused_rows = [line.name for line in corpus.collection.receipt if line.option == "metadata_key"]
    place = 2 * (lines["status"] == "read") + lines["name"].isin(unused_rows)
    show_table(lines.iloc[np.argsort(place, kind="stable")], titles)
    download_csv(lambda: lines, "receipt")
