"""Search the full text, and show the concordance with the passage behind any line."""

import numpy as np
import streamlit as st

from mixlda_core.analysis.groups.columns import category_columns
from mixlda_core.analysis.groups.intervals import FEWEST_UNITS
from mixlda_core.analysis.passages.selection import part_at
from mixlda_core.analysis.words.companions import companions_sentence, companions_table
from mixlda_core.analysis.words.concordance import Concordance, Order, make_concordance
from mixlda_core.analysis.words.search import full_text, hit_passages, near_words
from mixlda_core.analysis.words.set_aside import uses_set_aside
from mixlda_core.corpus.explain import find_words
from mixlda_core.figures.markup import concordance_lines, topic_key
from mixlda_core.figures.style import axis
from mixlda_core.figures.topics import topic_bars
from mixlda_core.model.result import Result
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.groups.subsets import scope_bar
from mixlda_ui.views.read.passages import QUERY_HELP, quotable_cards
from mixlda_ui.views.read.why import ask_why
from mixlda_ui.widgets.display import chart, download_csv, paged, pickable, show_table
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.session import kept, select, view

_LINES = 100
_FORMS = 15
_COLOURS = "A word has its topic’s colour, or grey if the model gave it none."
_ORDERS = {
    Order.TEXT: "Order in the texts",
    Order.LEFT: "The words before",
    Order.RIGHT: "The words after",
    Order.MATCH: "What was found",
    Order.DATE: "Date",
}
_COMPANIONS = {
    "word": "Word",
    "together": "Near it",
    "before": "Before",
    "after": "After",
    "expected": "Expected by chance",
    "ratio": "Times as often",
    "units": "Works",
}


def search(space: Workspace, model: Model) -> None:
    """Draw the tab that counts a word or phrase, lists its uses in context, and charts their topics."""
    scope = scope_bar(space, model)
    result = scope.result
    with st.container(horizontal=True, vertical_alignment="bottom"):
        example = f"{result.key_words(1)[0][0]}*"
        query = st.text_input(
            "Words or phrases", placeholder=example, help=QUERY_HELP, width=420, **kept("searched", "")
        )
        sort = _select_order(result)
        if not query.strip():
            found = None
        else:
            with st.spinner("Searching"):
                found = make_concordance(result, query, scope.subset, sort)
            download_csv(found.table, "concordance", disabled=not len(found.hits))
    if not found:
        st.caption(QUERY_HELP)
        # The words are indexed while the user types.
        for side in range(len(result.corpus.languages)):
            full_text(result, side)
        return
    notice(found.summary)
    if not len(found.hits):
        if near := near_words(result, query):
            remark(f"The texts have these words: {', '.join(near)}.")
        return
    _forms(found)
    concordance_page(space, model, found, f"{hash((query, sort, str(scope.subset), len(found.hits)))}")
    _companions(found)
    _topics(found)


def _select_order(result: Result) -> str:
    orders: dict[str, str] = {order.value: title for order, title in _ORDERS.items()}
    if not any(each.date for each in result.corpus.documents):
        del orders[Order.DATE]
    orders |= {each: each for each in category_columns(result.corpus) if each.strip().lower() not in _ORDERS}
    return select("Sort by", "concordance order", list(orders), list(orders.values()), width=220)


def _forms(found: Concordance) -> None:
    forms = found.forms()
    if len(forms) > 1:
        rest = f", and {len(forms) - _FORMS:,} more" if len(forms) > _FORMS else ""
        remark(f"Found as: {', '.join(f'{form} ({count:,})' for form, count in forms[:_FORMS])}{rest}.")


def concordance_page(space: Workspace, model: Model, found: Concordance, name: str) -> None:
    """Draw one page of the lines, and the passage of the one that was clicked. `name` tells this list from others."""
    result = found.result
    clicked_in, chosen = view().get("concordance line", ("", -1))
    if clicked_in != name or not 0 <= chosen < len(found.hits):
        chosen = -1
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = paged(range(len(found.hits)), f"concordance-{name}", size=_LINES)
        remark(f"Lines {shown[0] + 1:,} to {shown[-1] + 1:,}. Click one to read its passage. {_COLOURS}")
    lines = concordance_lines(found.table(slice(shown[0], shown[-1] + 1)), result, shown[0], chosen)
    with st.container(height=460 if len(shown) > 11 else "content", border=False):
        pickable(lines, "concordance", lambda line: view().update({"concordance line": (name, line)}))
    if chosen < 0:
        return
    hit = found.hits[chosen : chosen + 1]
    (passage,) = hit_passages(result.corpus, hit).tolist()
    if passage >= 0:
        topics = np.argsort(-np.nan_to_num(result.passage_shares[passage]), kind="stable")[:3].tolist()
        part = part_at(result.corpus, passage, int(hit.start[0]), int(hit.language[0]))
        st.html(topic_key(result, topics))
        quotable_cards(space, model, [(passage, part)], topics, ask_why, {passage: hit})


def _companions(found: Concordance) -> None:
    table = companions_table(found)
    notice(companions_sentence(table), "evidence")
    if table.empty:
        return
    with st.expander("All its companions", key="companions"):
        show_table(table, _COMPANIONS)
        download_csv(lambda: table, "companions")
        st.caption(
            "These stand near it clearly more often than their rates in these texts would have it. If it is found in "
            f"{FEWEST_UNITS} works or more, that holds even without the work in which the two meet most."
        )


def _topics(found: Concordance) -> None:
    result = found.result
    shares, are_own = found.topic_shares()
    ranked = [topic for topic in np.argsort(-shares, kind="stable")[:6].tolist() if shares[topic] >= 0.005]
    if ranked:
        title = "Its topics" if are_own else "The topics of its passages"
        chart(topic_bars(result, shares, ranked, title, axis(tickformat=".0%")), "word-topics")
    if found.query.strip().isalpha():
        for word in find_words(result.corpus, [found.query]):
            remark(uses_set_aside(result, word))
