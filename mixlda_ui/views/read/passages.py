"""Show cited passages that can be searched, kept as quotations and downloaded."""

from collections.abc import Mapping, Sequence

import numpy as np
import streamlit as st

from mixlda_core.analysis.groups.subsets import Scope
from mixlda_core.analysis.passages.citations import quotations_table
from mixlda_core.analysis.passages.selection import as_quotation, strongest_passages
from mixlda_core.analysis.words.search import Hits, hits_by_passage
from mixlda_core.figures.markup import passage_card
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.read.quotations import change_quotation
from mixlda_ui.widgets.display import OnPick, download_csv, paged, pickable
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.session import kept

_MOST_PASSAGES = 200
QUERY_HELP = (
    "A word, or a phrase: `mon amour`. A star stands for any letters: `amour*`. Part alternatives with commas: "
    "`amour, flamme`. Put a phrase that has a comma in quotation marks. Words that the model left out are found too."
)


def quotable_cards(
    space: Workspace,
    model: Model,
    parts: Sequence[tuple[int, int | None]],
    topics: Sequence[int],
    on_word: OnPick | None = None,
    hits: Mapping[int, Hits] | None = None,
) -> None:
    """Draw passages, or parts of them, each with a button that keeps it as a quotation or lets it go.

    `hits` has what a search has found in each passage.
    """
    result = model.result
    for place, (passage, part) in enumerate(parts):
        with st.container(gap=None):
            found = hits.get(passage) if hits else None
            card = passage_card(result, passage, topics, chosen=-1 if on_word else None, part=part, hits=found)
            if on_word:
                pickable(card, f"passage-card-{place}", on_word)
            else:
                st.html(card)
            quotation = as_quotation(result, passage, topics, part)
            is_kept = quotation in result.annotations.quotations
            st.button(
                "Kept: let it go" if is_kept else "Keep as a quotation",
                key=f"quote-{passage}-{part}",
                icon=":material/bookmark_remove:" if is_kept else ":material/format_quote:",
                type="tertiary",
                on_click=change_quotation,
                args=(space, model, None, quotation) if is_kept else (space, model, quotation),
            )


def strongest_of(
    space: Workspace,
    model: Model,
    scope: Scope,
    topic: int,
    documents: np.ndarray,
    name: str,
    per_work: int = 0,
    on_word: OnPick | None = None,
) -> None:
    """Show a topic's or family's strongest passages in some documents. A work gives two, or more if works are few."""
    result = scope.result
    topics = scope.measure.members[topic]
    per_work = per_work or max(2, _MOST_PASSAGES // max(scope.unit_count(documents), 1) ** 2)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.text_input(
            "With these words", placeholder="Any", help=QUERY_HELP, width=260, **kept("passage words", "")
        )
        found = strongest_passages(result, topics, _MOST_PASSAGES, per_work, documents, words)
        shown = paged(found, f"{name}-{topic}-{hash(tuple(found))}")
        download_csv(
            lambda: scope.stamped(quotations_table(result, [as_quotation(result, each, topics) for each in found])),
            "passages",
            disabled=not found,
        )
        remark(f"The strongest {len(found):,}, with at most {per_work} from one {scope.noun}." if found else "")
    if not found:
        notice("No passage of this topic has those words here." if words.strip() else "This topic has no word here.")
    hits = hits_by_passage(result, words) if words.strip() else None
    quotable_cards(space, model, [(passage, None) for passage in shown], topics, on_word, hits)
