"""Offer to fit afresh from the topics that recur in many runs."""

import streamlit as st

from mixlda_core.gibbs.settings import CONSENSUS_RUNS
from mixlda_ui.state import jobs
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.widgets.fresh_fit import warn_of_fresh_fit
from mixlda_ui.widgets.notices import reporting
from mixlda_ui.widgets.session import view


def offer_consensus(space: Workspace, model: Model) -> None:
    """Draw the button for consensus topics, under what it does and what it would drop."""

    def start() -> None:
        with reporting():
            jobs.fit_consensus(space, model)
            view()["topics tab"] = "All topics"

    st.subheader("Consensus topics", anchor=False)
    st.write(
        f"One model started from the topics that recur in {CONSENSUS_RUNS} runs depends far less on its seed. "
        "Your labels carry over."
    )
    warn_of_fresh_fit(space, model.result.fitted.corpus)
    st.button("Make consensus topics", on_click=start)
