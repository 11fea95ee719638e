"""Arrange the topics in a tree by their words and passages, and suggest the branches that may be families."""

from dataclasses import dataclass
from itertools import combinations, zip_longest

import numpy as np
import pandas as pd

from mixlda_core.analysis.topics.diagnostics import topic_similarities
from mixlda_core.analysis.topics.together import topic_company
from mixlda_core.model.result import Result

#: Every two topics of a suggested family occur together, and their words overlap at least so much.
LEAST_OVERLAP = 0.15
#: A larger branch is a genre or a period more often than a theme, so its own branches are suggested.
MOST_SUGGESTED = 4
_FAINTEST = 0.01


@dataclass(frozen=True)
class Branch:
    """Some `topics` in the order of the tree. One topic is a leaf; more are two `parts`, which join at a `distance`."""

    topics: tuple[int, ...]
    distance: float = 0.0
    parts: tuple["Branch", ...] = ()


def topic_tree(result: Result) -> Branch:
    """Join the visible topics, of which there must be one, by average linkage.

    Two topics are as close as the product of their words' overlap and the ratio of their meetings in passages.
    """
    from scipy.cluster.hierarchy import linkage

    topics = result.visible_topics
    branches = [Branch((topic,)) for topic in topics]
    if len(topics) > 1:
        closeness = np.maximum(topic_similarities(result), _FAINTEST) * np.nan_to_num(
            topic_company(result).ratio, nan=1
        )
        logs = np.log(closeness[np.ix_(topics, topics)][np.triu_indices(len(topics), 1)])
        # The closest pair is set a little apart, so that its branch can be seen.
        for one, other, distance, _ in linkage(logs.max() - logs + 0.2, "average").tolist():
            first, second = sorted((branches[int(one)], branches[int(other)]), key=lambda each: min(each.topics))
            branches.append(Branch(first.topics + second.topics, distance, (first, second)))
    return branches[-1]


def suggested_families(result: Result) -> list[tuple[int, ...]]:
    """List the largest branches in which every two topics share both words and passages, the closest first."""
    if not result.visible_topics:
        return []
    are_kin = topic_company(result).is_together & (topic_similarities(result) >= LEAST_OVERLAP)
    found = []
    waiting = [topic_tree(result)]
    while waiting:
        branch = waiting.pop()
        if 2 <= len(branch.topics) <= MOST_SUGGESTED and all(are_kin[pair] for pair in combinations(branch.topics, 2)):
            found.append(branch)
        else:
            waiting += branch.parts
    return [tuple(sorted(branch.topics)) for branch in sorted(found, key=lambda branch: branch.distance)]


def family_key_words(result: Result, topics: tuple[int, ...], count: int = 10) -> list[str]:
    """List some topics' key words, taking one of each in turn."""
    words = result.key_words(count)
    in_turn = (word for rank in zip_longest(*(words[topic] for topic in topics)) for word in rank if word)
    return list(dict.fromkeys(in_turn))[:count]


def families_table(result: Result) -> pd.DataFrame:
    """Tabulate the user's families, as families.csv."""
    rows = [
        (
            family.name,
            family.numbers,
            result.topic_shares[list(family.topics)].sum(),
            "; ".join(result.labels[topic] for topic in family.topics),
            " ".join(family_key_words(result, family.topics)),
            " ".join(family.changes),
        )
        for family in result.families
    ]
    return pd.DataFrame(rows, columns=["family", "topics", "share", "labels", "key_words", "changes"])
