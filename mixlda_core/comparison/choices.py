"""Which embeddings, how many topics, and does the size of the corpus matter?

Each table covers the whole grid. Each sentence is about ADAP (or else the first model), with the settings
that are not in question at the first value tried. It names those of which the grid has several.
"""

import numpy as np
import pandas as pd

from mixlda_core.comparison.differences import (
    BETTER,
    UNCLEAR,
    WORSE,
    Answer,
    against_disc,
    check_measure,
    listed,
    span,
    used_dimensions,
    why_untested,
)
from mixlda_core.comparison.grid import SETTING
from mixlda_core.comparison.paired import FEWEST_SEEDS, LEVEL, holm, paired_test
from mixlda_core.comparison.scores import MEASURES

#: Nearly the most sound topics means within this share of the most, or within a standard error.
_NEAR_BEST = 0.15


def _leading(table: pd.DataFrame, *varying: str) -> pd.DataFrame:
    """Select the rows that a sentence is about."""
    rows = table[table["model"] == "adap"] if "adap" in set(table["model"]) else table
    fixed = [column for column in SETTING if column not in varying]
    return next(iter(rows.groupby(fixed, dropna=False, sort=False)))[1]


def _subject(table: pd.DataFrame, rows: pd.DataFrame, *varying: str) -> str:
    """Say what sets the `_leading` rows apart from their model's other rows, as a bracket for the sentence."""
    first = rows.iloc[0]
    own = table[table["model"] == rows["model"].iloc[0]]
    phrases = {
        "topics": f"{first['topics']} topics",
        "embeddings": f"{first['embeddings']} embeddings",
        "dimensions": "" if first["model"] == "disc" else f"{span(used_dimensions(rows))} dimensions",
        "size": f"{first['size']:.0%} of the training text",
    }
    named = [phrase for name, phrase in phrases.items() if phrase and name not in varying and own[name].nunique() > 1]
    return f" (with {listed(named)})" if named else ""


def embedding_names(runs: pd.DataFrame) -> pd.Series:
    """Name each run's source of vectors, with the dimensions that the runs of its setting really used."""
    setting = [runs[column] for column in SETTING]
    used = used_dimensions(runs).groupby(setting, dropna=False)
    return runs["embeddings"] + used.transform(lambda each: f" with {span(each)} dimensions" if each.count() else "")


def embedding_choice(runs: pd.DataFrame, measure: str = "npmi") -> Answer:
    """Which embeddings? The rows of `model_differences` for the runs that use vectors, the best first."""
    table = against_disc(runs, measure)
    table = table[table["embeddings"] != ""].sort_values("mean", ascending=False, ignore_index=True)
    users = runs[(runs["model"] != "disc") & runs[measure].notna()]
    if users.empty:
        return Answer(table, "No model that uses embeddings has a score.")
    rows = _leading(users, "embeddings", "dimensions")
    # Asking for more dimensions than the vectors have repeats a choice.
    named = rows.assign(name=embedding_names(rows)).drop_duplicates(["seed", "name"])
    scores = named.pivot(index="seed", columns="name", values=measure)
    best, *others = scores.mean().sort_values(ascending=False, kind="stable").index
    if not others:
        return Answer(table, f"Only {best} was tried. Give more sources or dimensions to compare them.")
    p_values = np.array([paired_test((scores[best] - scores[other]).to_numpy()).p_value for other in others])
    # The best was picked after the fact, so every pair of choices counts as a test.
    corrected = holm(np.append(p_values, np.ones(len(others) * (len(others) - 1) // 2)))[: len(others)]
    close = [other for other, p_value in zip(others, corrected, strict=True) if not p_value < LEVEL]
    if np.isnan(p_values).all():
        ending = f"it takes {FEWEST_SEEDS} seeds to tell that from chance"
    elif close:
        rivals = listed(close) if len(close) < 4 else f"{len(close)} others"
        ending = f"there is no clear difference from {rivals}"
    else:
        ending = "it is clearly ahead of the rest"
    model = rows["model"].iloc[0].upper() + _subject(users, rows, "embeddings", "dimensions")
    score = f"{MEASURES[measure]} {scores[best].mean():.3f}"
    return Answer(table, f"For {model}, {best} scores highest ({score}); {ending}.")


def topic_sweep(runs: pd.DataFrame, measure: str = "npmi") -> Answer:
    """How many topics? A row for each model and setting, by number of topics.

    Columns: model, topics, embeddings, dimensions, size, seeds; the means of the measure, diversity,
    stability, sound_topics and holding_topics, each with a column NAME_sd; mean_alpha, mean_beta and mean_pi;
    `suggested`, which is true in each model's suggested range; and dimensions_kept.

    Mean coherence, diversity and stability all favour very few topics. So the range rests on how many topics
    hold and are sound by all three. It has only numbers that give nearly the most sound topics: the smallest such
    number, and those that follow it without a gap, up to twice that.
    """
    check_measure(measure)
    columns = {"seeds": ("seed", "size")}
    for name in (measure, "diversity", "stability", "sound_topics", "holding_topics"):
        columns |= {name: (name, "mean"), f"{name}_sd": (name, "std")}
    columns |= {name: (name, "mean") for name in ("mean_alpha", "mean_beta", "mean_pi")}
    groups = runs.assign(dimensions_kept=used_dimensions(runs)).groupby(SETTING, dropna=False, sort=False)
    table = groups.agg(**columns).assign(suggested=False, dimensions_kept=groups["dimensions_kept"].max())
    table = table.astype({"dimensions_kept": "Int64"}).reset_index()
    table = table.sort_values("topics", kind="stable", ignore_index=True)
    for _, curve in table.groupby([column for column in SETTING if column != "topics"], dropna=False):
        sound = curve["sound_topics"]
        if len(curve) > 1 and sound.any():
            peak = sound.idxmax()
            variances = (curve["sound_topics_sd"] ** 2 / curve["seeds"]).fillna(0)
            slack = np.maximum(np.sqrt(variances + variances[peak]), _NEAR_BEST * sound[peak])
            near = (sound >= sound[peak] - slack) & (sound > 0)
            onward = curve["topics"][near.cummax()]
            table.loc[onward.index, "suggested"] = near[onward.index].cummin() & (onward <= 2 * onward.min())
    # Scripts may read the other columns by position.
    last = ["holding_topics", "holding_topics_sd"]
    table = table[[*table.columns.drop(last), *last]]
    curve = _leading(table, "topics")
    return Answer(table, _suggestion(curve, curve["model"].iloc[0].upper() + _subject(table, curve, "topics")))


def _suggestion(curve: pd.DataFrame, model: str) -> str:
    """Put the suggested range into a sentence, in which every figure is a point of the curve."""
    chosen = curve[curve["suggested"]]
    peak = curve.loc[curve["sound_topics"].idxmax()]
    if len(curve) < 2:
        return "Only one number of topics was tried. Give several to get a suggested range."
    sound = "distinct and stable" if curve["stability"].notna().any() else "distinct"
    if chosen.empty:
        return f"No number of topics is suggested, since no topic holds and is {sound}; more text may help."
    points = listed([f"{row.sound_topics:.1f} of {row.topics}" for row in chosen.itertuples()])
    about = "about " if len(chosen) == 1 else ""
    sentence = (
        f"For {model}, try {about}{span(chosen['topics'])} topics: "
        f"on average, {points} hold in unseen texts and are {sound}. "
    )
    most = f"{peak['sound_topics']:.1f} of {peak['topics']}"
    if peak["suggested"]:
        sentence += "No number tried gives more."
    else:
        sentence += f"That is within {_NEAR_BEST:.0%} or a standard error of the most, {most}."
    if peak["topics"] == curve["topics"].max():
        sentence += " A larger number, which was not tried, may give more."
    return sentence


def learning_curve(runs: pd.DataFrame, measure: str = "npmi") -> Answer:
    """Does ADAP help at my size? The rows of `model_differences`, from the smallest sample to the largest."""
    table = against_disc(runs, measure)
    ordered = table.sort_values("size", kind="stable", ignore_index=True)
    if reason := why_untested(table):
        return Answer(ordered, reason)
    rows = _leading(table[table["p_value"].notna()], "size").sort_values("size")
    model = rows["model"].iloc[0].upper()
    clauses = []
    for verdict, phrase in (
        (BETTER, f"{model} is better than DISC"),
        (WORSE, f"DISC is better than {model}"),
        (UNCLEAR, f"there is no clear difference between {model} and DISC"),
    ):
        if sizes := [f"{passages:,}" for passages in rows["passages"][rows["verdict"] == verdict]]:
            clauses.append(f"{phrase} at {listed(sizes)} passages")
    return Answer(ordered, f"By {MEASURES[measure]}{_subject(table, rows, 'size')}, {'; '.join(clauses)}.")
