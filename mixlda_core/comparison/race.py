"""What one run of the four models shows, in words that are read off its curves."""

import math
from collections.abc import Mapping, Sequence

from mixlda_core.comparison.differences import listed
from mixlda_core.gibbs.presets import PRESETS
from mixlda_core.gibbs.settings import MODEL_TITLES, Settings
from mixlda_core.gibbs.trace import Snapshot

#: Curves this close in NPMI touch.
_TOUCHING = 0.002


def start_note(settings: Settings) -> str:
    """Which start the compared models share, and what follows from it."""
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


def _stays_above(upper: Sequence[Snapshot], lower: Sequence[Snapshot]) -> bool:
    """Whether one curve is clear of the other through the last quarter of the sweeps."""
    pairs = [pair for pair in zip(upper, lower, strict=True) if pair[0].sweep >= 0.75 * upper[-1].sweep]
    return all(high.npmi - low.npmi > _TOUCHING for high, low in pairs)


def race_verdict(histories: Mapping[str, Sequence[Snapshot]], planned: int) -> str:
    """Which model's curve ends highest, which it ties with, and how ADAP stands to DISC."""
    done = next(iter(histories.values()))[-1].sweep
    stopped = f"Stopped after sweep {done:,} of {planned:,}, so the models are unfinished. " * (done < planned)
    ends = {model: history[-1].npmi for model, history in histories.items() if not math.isnan(history[-1].npmi)}
    if len(ends) < 2:
        return f"{stopped}There is too little text to score the topics."
    best, *others = sorted(ends, key=lambda model: -ends[model])
    tied = [other for other in others if not _stays_above(histories[best], histories[other])]
    named = {model: f"{MODEL_TITLES[model]} at {npmi:.3f}" for model, npmi in ends.items()}
    if tied:
        leaders = listed([named[model] for model in (best, *tied)])
        verdict = (
            f"{leaders} tie for the most coherent: in the last quarter of the sweeps the curves still meet, so the "
        )
        verdict += "gap at the end may be chance."
    else:
        verdict = f"Most coherent in this run: {named[best]}; then {named[others[0]]}."
    pair = [model for model in (best, *others) if model in ("adap", "disc")]
    if len(pair) == 2 and not set(pair) <= {best, *(tied or others[:1])}:
        higher, lower = pair
        relation = "stays above" if _stays_above(histories[higher], histories[lower]) else "ties with"
        verdict += f" {higher.upper()} {relation} {lower.upper()} ({ends[higher]:.3f} and {ends[lower]:.3f})."
    return stopped + verdict
