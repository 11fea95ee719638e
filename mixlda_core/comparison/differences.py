"""Answer “Is the difference real?” with each setting's spread over the seeds, and a paired test against DISC."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mixlda_core.comparison.grid import SETTING
from mixlda_core.comparison.paired import FEWEST_SEEDS, LEVEL, PairedTest, Standing, corrected_tests, holm
from mixlda_core.comparison.scores import MEASURES
from mixlda_core.support.errors import InputError

BETTER, WORSE, UNCLEAR, UNTESTED = "better than DISC", "DISC is better", "no clear difference", "not tested"


@dataclass(frozen=True, eq=False)
class Answer:
    """A table that is ready for CSV, and what it shows in plain words."""

    table: pd.DataFrame
    sentence: str


def check_measure(measure: str) -> None:
    """Refuse a name that is not among the `MEASURES`."""
    if measure not in MEASURES:
        raise InputError(f"There is no measure '{measure}'. Choose {', '.join(MEASURES)}.")


def listed(names: Sequence[str]) -> str:
    """Join names as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def span(values: pd.Series) -> str:
    """Write whole numbers as "5", or as "3 to 5" if they differ."""
    return " to ".join(f"{value:,.0f}" for value in dict.fromkeys([values.min(), values.max()]))


def used_dimensions(runs: pd.DataFrame) -> pd.Series:
    """Return each run's dimensions: fewer than were asked for if the vectors have fewer, and none for DISC."""
    return runs.get("dimensions_kept", runs["dimensions"]).astype(float).mask(runs["model"] == "disc")


def against_disc(runs: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Make the table of `model_differences`."""
    check_measure(measure)
    disc = runs[runs["model"] == "disc"]
    rows = []
    differences = []
    used = []
    # DISC has embeddings only where they guide its start.
    shared = ["topics", "size", "seed", *(["embeddings", "dimensions"] if disc["embeddings"].any() else [])]
    paired = runs.merge(disc[[*shared, measure]].rename(columns={measure: "disc"}), "left", shared)
    for setting, group in paired.groupby(SETTING, dropna=False, sort=False):
        scores = group[measure]
        differences.append(np.empty(0) if setting[0] == "disc" else (scores - group["disc"]).to_numpy())
        used.append(used_dimensions(group).max())
        spread = (scores.count(), scores.mean(), scores.std(), scores.min(), scores.max())
        rows.append((*setting, round(group["passages"].mean()), measure, *spread))
    spread_names = ["seeds", "mean", "sd", "lowest", "highest"]
    table = pd.DataFrame(rows, columns=[*SETTING, "passages", "measure", *spread_names])
    table = table.join(pd.DataFrame(corrected_tests(differences), columns=PairedTest._fields))
    table["p_corrected"] = corrected = holm(table["p_value"].to_numpy())
    table["verdict"] = np.select(
        [table["model"] == "disc", np.isnan(corrected), corrected >= LEVEL, table["difference"] > 0],
        ["", UNTESTED, UNCLEAR, BETTER],
        WORSE,
    )
    return table.assign(dimensions_kept=used).astype({"dimensions": "Int64", "dimensions_kept": "Int64"})


def why_untested(table: pd.DataFrame) -> str:
    """Say why no row of the table has a test, or nothing if one has."""
    if table["p_value"].notna().any():
        return ""
    if not table["seeds"].any():
        return f"No run has a score for {MEASURES[table['measure'].iloc[0]]}, so nothing was tested."
    if table["model"].nunique() < 2 or "disc" not in set(table["model"]):
        return "Nothing was tested: that takes DISC and at least one other model."
    return f"Too few seeds to tell a real difference from chance: that takes {FEWEST_SEEDS} or more."


def model_differences(runs: pd.DataFrame, measure: str = "npmi") -> Answer:
    """Test each model against DISC. `runs` is `Comparison.runs`, and `measure` a key of `MEASURES`.

    A row for each model and setting: model, topics, embeddings, dimensions, size, passages, measure; the
    spread (seeds, mean, sd, lowest, highest); the paired t-test against DISC (pairs, difference,
    difference_low, difference_high, p_value); p_corrected, by Holm's method over all rows; the verdict; and
    dimensions_kept, the most that its runs used. The interval is corrected as the p-value is, so the two agree.
    """
    table = against_disc(runs, measure)
    return Answer(table, why_untested(table) or _verdict(table[table["p_value"].notna()], MEASURES[measure]))


def _undecided(tested: pd.DataFrame) -> str:
    """Warn that no clear difference is not yet a tie, for the models whose interval leaves room for a large gap."""
    tests = tested[list(PairedTest._fields)].itertuples(index=False)
    is_undecided = [PairedTest(*test).standing == Standing.UNDECIDED for test in tests]
    if not any(is_undecided):
        return ""
    names = listed(tested["model"][is_undecided].str.upper().unique().tolist())
    return f" The seeds vary too much to call that a tie for {names}; more seeds may settle it."


def _verdict(tested: pd.DataFrame, title: str) -> str:
    """Put the tested rows into a sentence."""
    clauses = []
    if tested["model"].is_unique:
        for verdict, pattern in (
            (BETTER, "{} {} better than DISC here"),
            (UNCLEAR, "there is no clear difference between DISC and {}"),
            (WORSE, "DISC is better here than {}"),
        ):
            rows = tested[tested["verdict"] == verdict]
            if names := [f"{row.model.upper()} ({row.difference:+.3f})" for row in rows.itertuples()]:
                clauses.append(pattern.format(listed(names), "is" if len(names) == 1 else "are"))
    else:
        for model, rows in tested.groupby("model", sort=False):
            name = str(model).upper()
            counts = rows["verdict"].value_counts()
            parts = [
                f"{phrase} in {counts[verdict]} of {len(rows)} settings"
                for verdict, phrase in (
                    (BETTER, f"{name} is better than DISC"),
                    (WORSE, f"DISC is better here than {name}"),
                )
                if verdict in counts
            ]
            clauses.append(" and ".join(parts) or f"there is no clear difference between DISC and {name}")
    return f"By {title} over {span(tested['pairs'])} seeds, {'; '.join(clauses)}.{_undecided(tested)}"
