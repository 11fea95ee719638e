"""Would it survive other choices? The part of Groups and Trends that retests a finding in refitted models."""

from functools import partial

import numpy as np
import streamlit as st

from mixlda_core.analysis.groups.differences import Differences
from mixlda_core.analysis.groups.slopes import Slopes
from mixlda_core.comparison.other_choices import Retests, other_choices, refit, refit_seconds
from mixlda_core.export import captions, survival, word_evidence
from mixlda_core.export.findings import Finding
from mixlda_core.figures.other_choices import under_other_choices
from mixlda_core.runs.run import Run
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.export.keeping import REFITS_RUN, Exhibit, exhibit
from mixlda_ui.widgets.notices import notice
from mixlda_ui.widgets.running import finished, start_button

_HOW_TO_READ = (
    "The first mark is this model’s, and each grey one a refit’s, beside the key words of the topic’s counterpart. "
    "A solid mark’s 95% interval misses zero on the same side. With fewer topics, each is broader and may differ more."
)


def survives(space: Workspace, model: Model, found: Differences | Slopes, row: int, topic: int) -> None:
    """Offer to refit the model, and then show one finding under each choice. The refits serve for every finding."""
    result = model.result
    if not result.gibbs or found.scope.measure.queries or np.isnan(found.q[row, topic]):
        return

    def work(run: Run) -> object:
        most_topics = max(choice.settings.topics for choice in other_choices(result))
        space.check_run(result.corpus, most_topics, refit_seconds(result))
        return refit(result, run.progress, jobs=space.jobs)

    run = space.run(REFITS_RUN)
    if run and run.outcome is not None:
        run = finished(space, REFITS_RUN)
    else:
        run = start_button(space, REFITS_RUN, "Would it survive other choices?", work, model)
    if not run:
        thinning = ", and with thinning off" if result.fitted.thinned.any() else ""
        st.caption(f"Fits the model again with fewer and more topics, under other seeds{thinning}.")
        return
    retests = Retests(found, run.outcome, [row])
    claim = survival.survival_claim(retests, topic)
    notice(claim)
    shown = Exhibit(
        "other-choices",
        under_other_choices(retests, topic),
        survival.choices_caption(retests, topic),
        "other_choices",
        partial(retests.table, [topic]),
        (*captions.methods(found), survival.choices_note(retests)),
        word_evidence.topics_evidence(found, row, [topic]),
        Finding([topic], claim, found, [row]),
    )
    exhibit(space, model, found.scope, shown, _HOW_TO_READ, None)
