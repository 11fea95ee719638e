"""Say which model is best, and which tie with it, by the spread of their differences over the seeds."""

from itertools import combinations

import pandas as pd

from mixlda_core.comparison.differences import Answer, check_measure, listed
from mixlda_core.comparison.grid import SETTING
from mixlda_core.comparison.paired import FEWEST_SEEDS, Standing, corrected_tests
from mixlda_core.comparison.scores import MEASURES
from mixlda_core.support.errors import InputError

_COLUMNS = ["model", "against", "seeds", "difference", "difference_low", "difference_high", "verdict"]
_DISC = "disc"


def has_one_setting(runs: pd.DataFrame) -> bool:
    """Say whether each model of a comparison was run with one setting only."""
    return bool(runs.drop_duplicates(SETTING)["model"].is_unique)


def model_ranking(runs: pd.DataFrame, measure: str = "npmi") -> Answer:
    """Test every model against every other. `runs` is `Comparison.runs`, with one setting for each model.

    The table has a row for each pair, with the higher mean first: model, against, seeds, difference, its 95%
    interval (difference_low and difference_high, corrected by Holm's method), and a `Standing` as the verdict.
    """
    check_measure(measure)
    if not has_one_setting(runs):
        raise InputError("Models are ranked at one number of topics, source of embeddings and size. Give only one.")
    scores = runs.pivot(index="seed", columns="model", values=measure).dropna(axis=1, how="all").dropna()
    means = scores.mean().sort_values(ascending=False, kind="stable")
    pairs = list(combinations(means.index, 2))
    tests = corrected_tests([(scores[higher] - scores[lower]).to_numpy() for higher, lower in pairs])
    rows = [
        (*pair, test.pairs, test.difference, test.difference_low, test.difference_high, test.standing)
        for pair, test in zip(pairs, tests, strict=True)
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS)
    if table.empty or len(scores) < FEWEST_SEEDS:
        return Answer(table, f"Nothing was ranked: that takes two models with scores under {FEWEST_SEEDS} seeds.")
    sentence = f"By {MEASURES[measure]} over {len(scores)} seeds, {_leaders(table, means)}"
    return Answer(table, sentence + _adap_against_disc(table, means.index[0]))


def _name(model: str) -> str:
    return "plain LDA (DISC)" if model == _DISC else model.upper()


def _leaders(table: pd.DataFrame, means: pd.Series) -> str:
    """Say how the model with the highest mean stands to each of the others."""
    best = means.index[0]
    own = table[table["model"] == best]
    clauses = []
    for standing, phrase in (
        (Standing.TIE, "ties with {}"),
        (Standing.AHEAD, "is clearly ahead of {}"),
        (Standing.UNDECIDED, "varies too much between seeds to be ranked against {}"),
    ):
        if others := [f"{_name(model)} at {means[model]:.3f}" for model in own["against"][own["verdict"] == standing]]:
            clauses.append(phrase.format(listed(others)))
    return f"{_name(best)} scores highest, at {means[best]:.3f}. It {'; it '.join(clauses)}."


def _adap_against_disc(table: pd.DataFrame, best: str) -> str:
    """Say how the main model stands to plain LDA, unless the leaders' sentence has."""
    both = {"adap", _DISC}
    rows = table[table["model"].isin(both) & table["against"].isin(both)]
    if best in both or rows.empty:
        return ""
    row = rows.iloc[0]
    relation = {
        Standing.TIE: "ties with",
        Standing.AHEAD: "is clearly ahead of",
        Standing.UNDECIDED: "cannot be ranked against",
    }[row["verdict"]]
    return f" Below it, {_name(row['model'])} {relation} {_name(row['against'])} ({row['difference']:+.3f})."
