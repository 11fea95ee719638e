"""Put into words how the four models began and ended. One run alone names neither a winner nor a tie."""

import pandas as pd

from mixlda_core.comparison.differences import listed
from mixlda_core.comparison.lockstep import LockstepResult
from mixlda_core.comparison.ranking import model_ranking
from mixlda_core.gibbs.presets import PRESETS
from mixlda_core.gibbs.settings import Settings


def start_note(settings: Settings) -> str:
    """Say which start the compared models share, and what follows from it."""
    if not settings.is_guided:
        effect = "Words are first dealt out at random, so the models differ only in the say that they give embeddings."
    else:
        effect = (
            "Embeddings choose the start of every model, DISC too, and keep guiding it, which leaves less for "
            "ADAP’s own embeddings to change."
        )
    if settings.has_common_topic:
        effect += " Common words are set aside in every model."
    return f"Start: {PRESETS[settings.preset].title}. {effect}"


def race_verdict(watched: LockstepResult, runs: pd.DataFrame | None) -> str:
    """Rank the four models by their `runs` over several seeds. With none, give only the `watched` run's scores."""
    if runs is not None:
        return model_ranking(runs).sentence
    scores = watched.scores.dropna(subset="npmi").sort_values("npmi", ascending=False, kind="stable")
    if len(scores) < 2:
        return "There is too little text to score the topics."
    ends = listed([f"{row.model.upper()} {row.npmi:.3f}" for row in scores.itertuples()])
    sentence = f"This run ended at {ends}. One run cannot tell a lead from chance."
    if watched.is_finished:
        return f"{sentence} Ask “Is the difference real?” before you cite it."
    stopped = f"Stopped after sweep {watched.sweeps_done:,} of {watched.settings.planned_sweeps:,}"
    return f"{stopped}, so the models are unfinished. {sentence}"
