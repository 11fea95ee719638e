"""Describe the tokens that are in no topic: common words, and a work's own words that were thinned."""

import numpy as np
import pandas as pd

from mixlda_core.corpus.records import Corpus
from mixlda_core.corpus.thinning import corpus_works, token_works, why_not_thinned
from mixlda_core.model.result import Result
from mixlda_core.reading.records import ReceiptLine

#: A word is listed as common from half a token on, averaged over draws.
_LEAST_TOKENS = 0.5


def common_share(result: Result) -> float:
    """Compute the common topic's share of the sampled tokens."""
    return float(result.fitted.common_counts.sum(dtype=np.float64) / result.fitted.sampled.token_count)


def common_words(result: Result) -> pd.DataFrame:
    """Tabulate the words of the common topic, the most tokens first.

    The columns are word, tokens (in the common topic), share (of the word's tokens) and language.
    """
    corpus = result.corpus
    counts = result.fitted.common_counts.astype(np.float64)
    words = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= _LEAST_TOKENS)]
    return pd.DataFrame(
        {
            "word": np.array(corpus.vocabulary, object)[words],
            "tokens": counts[words].round(3),
            "share": counts[words] / corpus.word_frequencies[words],
            "language": np.array(corpus.languages, object)[corpus.word_language[words]],
        }
    )


def thinned_table(corpus: Corpus, thinned: np.ndarray) -> pd.DataFrame:
    """Tabulate the tokens that an (N,) mask thins, by work and word, the most tokens first.

    The columns are work, word, tokens (thinned there), kept (there) and language.
    """
    if not thinned.any():
        return pd.DataFrame(columns=["work", "word", "tokens", "kept", "language"])
    works = corpus_works(corpus)
    size = len(corpus.vocabulary)
    cells = token_works(corpus, works).astype(np.int64) * size + corpus.token_word
    found, tokens = np.unique(cells[thinned], return_counts=True)
    order = np.argsort(-tokens, kind="stable")
    others = np.sort(cells[~thinned])
    found = found[order]
    work, word = np.divmod(found, size)
    return pd.DataFrame(
        {
            "work": np.array(works.names, object)[work],
            "word": np.array(corpus.vocabulary, object)[word],
            "tokens": tokens[order],
            "kept": others.searchsorted(found, "right") - others.searchsorted(found),
            "language": np.array(corpus.languages, object)[corpus.word_language[word]],
        }
    )


def thinned_words(result: Result) -> pd.DataFrame:
    """Return the `thinned_table` of the tokens that a model passed over."""
    return result.fitted.cached("thinned", lambda: thinned_table(result.fitted.corpus, result.fitted.thinned))


def thinning_summary(corpus: Corpus, table: pd.DataFrame) -> str:
    """Say in a phrase how many tokens, words and works were thinned, from a `thinned_table` that is not empty."""
    tokens = table["tokens"].sum()
    column = corpus_works(corpus).column
    unit = f", a work being a value of “{column}”" if column else ""
    return (
        f"{tokens:,} tokens ({tokens / corpus.token_count:.1%}) of {table['word'].nunique():,} words in "
        f"{table['work'].nunique():,} works{unit}, such as {', '.join(table['word'].drop_duplicates()[:5])}"
    )


def thinning_receipt(corpus: Corpus, table: pd.DataFrame) -> list[ReceiptLine]:
    """Make the receipt's line on what a `thinned_table` holds, or on why it is empty though thinning was asked for."""
    name = "A work’s own words"
    if not table.empty:
        detail = f"Thinned, so that they do not become topics: {thinning_summary(corpus, table)}."
        return [ReceiptLine(name, "notice", f"{detail} thinned_words.csv lists them.")]
    why = why_not_thinned(corpus) if corpus.options.thin_own_words else ""
    return [ReceiptLine(name, "notice", f"Not thinned: {why}.")] if why else []


def thinning_lines(result: Result) -> list[ReceiptLine]:
    """Make the receipt's line on a model's thinning, if there is anything to say."""
    if result.stream and result.corpus.options.thin_own_words:
        return [ReceiptLine("A work’s own words", "notice", "Not thinned: a stream takes its words as they come.")]
    return thinning_receipt(result.fitted.corpus, thinned_words(result))


def uses_set_aside(result: Result, word: int) -> str:
    """Say what share of a word's uses are common or thinned; empty if there are none to speak of."""
    uses = result.corpus.word_frequencies[word]
    shares = {
        "are in the common topic": result.fitted.common_counts[word] / uses if result.fitted.has_common_topic else 0,
        "were thinned as a work’s own": 1 - result.fitted.sampled.word_frequencies[word] / uses,
    }
    parts = [f"{share:.0%} of its uses {fate}" for fate, share in shares.items() if share >= 0.005]
    return f"{', and '.join(parts)}." if parts else ""
