"""Show whether the topics hold: the check under way, its summary, and one topic's evidence."""

from dataclasses import replace

import streamlit as st

from mixlda_core.analysis.topics.verdicts import (
    evidence_sentence,
    few_hold,
    fewer_topics,
    summary_sentence,
    things_to_try,
)
from mixlda_core.runs.run import Run
from mixlda_ui.state.checking import check_topics
from mixlda_ui.state.workspace import CHECKING, Model, Workspace
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.running import live
from mixlda_ui.widgets.session import go_to


def _under_way(space: Workspace, model: Model) -> None:
    """Stand in for the verdicts. The page is drawn again when they arrive."""

    def draw(run: Run | None) -> None:
        if run and run.active:
            with st.container(key="checking"):
                remark(f"Checking whether each topic holds in unseen texts: {run.share:.0%}. You need not wait.")
        elif model.result.checks:
            st.rerun()
        else:
            notice(f"The topics are not checked. {run.error if run else ''}", "warning")
            if st.button("Check them"):
                check_topics(space, model)
                st.rerun()

    live(space, CHECKING, draw)


def checks_summary(space: Workspace, model: Model) -> None:
    """Say how many topics hold and, if few do, what to try."""
    result = model.result
    if not (checks := result.checks):
        return _under_way(space, model)
    if not few_hold(checks):
        return remark(summary_sentence(checks))
    notice(" ".join([summary_sentence(checks), "What may help:", *things_to_try(result, checks)]))
    fewer = fewer_topics(result, checks)
    if result.gibbs and fewer >= max(len(space.settings.themes), 2) and st.button(f"Try {fewer} topics"):
        space.settings = replace(space.settings, topics=fewer)
        go_to("Train")
    return None


def topic_evidence(space: Workspace, model: Model, topic: int) -> None:
    """Give one topic's verdict, with the evidence."""
    if not (checks := model.result.checks):
        return _under_way(space, model)
    holds = checks.topics[topic].holds
    verdict = "This topic holds." if holds else "It is unclear whether this topic holds."
    return notice(f"{verdict} {evidence_sentence(checks, topic)}", "info" if holds else "warning")
