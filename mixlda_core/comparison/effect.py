"""What the embeddings change: ADAP beside the DISC that had the same tokens, seed and start."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from mixlda_core.analysis.topics.matching import NONE, match_topics
from mixlda_core.analysis.words.evidence import mixing_weights, word_evidence
from mixlda_core.comparison.scores import top_ids
from mixlda_core.model.result import Result

#: Words are banded by their uses, from each of these numbers up to the next.
_BANDS = (1, 5, 10, 20, 50, 100, 200)
_DRAWN_WORDS = 8


@dataclass(frozen=True, eq=False)
class EmbeddingEffect:
    """The embeddings' say is 1 − π, averaged over tokens.

    Attributes:
        say: Their say over all tokens.
        shared: The share of ADAP's top words that the matching DISC topic has too.
        by_uses: A row for each band of words, the rarest first: uses, words and say.
        by_topic: A row for each ADAP topic: topic and disc_topic (from 1; blank if it has no counterpart), say,
            only_adap and only_disc (top words that the other lacks), and drawn
            (words that are here, as their embedding asks, and elsewhere in DISC).
    """

    say: float
    shared: float
    by_uses: pd.DataFrame
    by_topic: pd.DataFrame

    @property
    def sentence(self) -> str:
        """How much say the embeddings have, and how far ADAP's topics are from DISC's, in words."""
        bands = [f"{row.say:.0%} for words used {row.uses} times" for row in self.by_uses.itertuples()]
        ends = f": {bands[0]}, and {bands[-1]}" if len(bands) > 1 else ""
        return (
            f"In ADAP the embeddings have {self.say:.0%} of the say in a word’s topic{ends}. "
            f"Its topics share {self.shared:.0%} of their top words with DISC’s."
        )


def _by_uses(uses: np.ndarray, tokens: np.ndarray, swayed: np.ndarray) -> pd.DataFrame:
    rows = []
    for low, high in pairwise((*_BANDS, np.inf)):
        band = (uses >= low) & (uses < high) & (tokens > 0)
        if band.any():
            label = "–".join(f"{each:,}" for each in dict.fromkeys([uses[band].min(), uses[band].max()]))
            rows.append((label, int(band.sum()), swayed[band].sum() / tokens[band].sum()))
    return pd.DataFrame(rows, columns=["uses", "words", "say"])


def embedding_effect(adap: Result, disc: Result) -> EmbeddingEffect:
    """Measure what the embeddings changed, from ADAP and DISC on the same texts."""
    evidence, counts = word_evidence(adap), adap.fitted.word_counts.astype(np.float64)
    words, swayed = np.array(adap.corpus.vocabulary, object), (1 - mixing_weights(adap)) * counts
    embedding = evidence.embedding[:, : adap.topic_count]
    partners = match_topics(adap, disc)
    home, disc_home = counts.argmax(1), disc.fitted.word_counts.argmax(1)
    is_drawn = (home == embedding.argmax(1)) & (partners[home] != disc_home) & swayed.any(axis=1)
    pull, rows, shared = swayed * embedding / np.sqrt(counts.sum(axis=1, keepdims=True) + 1), [], []
    disc_words = top_ids(disc)
    for topic, (own, partner) in enumerate(zip(top_ids(adap), partners, strict=True)):
        other = own[:0] if partner == NONE else disc_words[partner]
        drawn = np.flatnonzero(is_drawn & (home == topic))
        drawn = drawn[np.argsort(-pull[drawn, topic], kind="stable")[:_DRAWN_WORDS]]
        shared.append(np.isin(own, other))
        rows.append(
            {
                "topic": topic + 1,
                "disc_topic": None if partner == NONE else partner + 1,
                "say": swayed[:, topic].sum() / max(counts[:, topic].sum(), 1),
                "only_adap": " ".join(words[own[~shared[-1]]]),
                "only_disc": " ".join(words[other[~np.isin(other, own)]]),
                "drawn": " ".join(words[drawn]),
            }
        )
    by_uses = _by_uses(adap.corpus.word_frequencies, counts.sum(axis=1), swayed.sum(axis=1))
    return EmbeddingEffect(
        swayed.sum() / counts.sum(), float(np.mean(shared)), by_uses, pd.DataFrame(rows).astype({"disc_topic": "Int64"})
    )
