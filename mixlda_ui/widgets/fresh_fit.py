"""Warn, before a fresh fit, of the revisions that it will not have."""

from mixlda_core.analysis.topics.changes import fresh_fit_warning
from mixlda_core.corpus import Corpus
from mixlda_ui.state.models import model_of
from mixlda_ui.state.workspace import Workspace
from mixlda_ui.widgets.notices import notice


def warn_of_fresh_fit(space: Workspace, corpus: Corpus) -> None:
    """Draw the warning, if a fit of this corpus would take the place of a model that the user has mended."""
    model = model_of(space, corpus)
    if model and (warning := fresh_fit_warning(model.result)):
        notice(warning, "warning")
