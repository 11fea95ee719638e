"""Say how much of each new document a model knows."""

import numpy as np
import pandas as pd

from mixlda_core.corpus.explain import full_receipt
from mixlda_core.corpus.records import Corpus
from mixlda_core.reading.records import ReceiptLine

#: A document is pointed out if the model knows less than this share of its words.
LITTLE_KNOWN = 0.25


def known_words_table(new: Corpus, trained: Corpus) -> pd.DataFrame:
    """Count each new document's words after cleaning, and those of them that are in a model's vocabulary."""
    is_known = np.array([key in trained.word_index for key in new.word_index], bool)
    known = np.diff(np.append(0, np.cumsum(is_known[new.token_word]))[new.document_offsets])
    set_aside = np.bincount(new.passage_document[new.rare_tokens[:, 0]], minlength=len(new.documents))
    words = np.diff(new.document_offsets) + set_aside
    return pd.DataFrame(
        {
            "id": [document.id for document in new.documents],
            "words": words,
            "known_words": known,
            "known_share": known / np.where(words > 0, words, np.nan),
        }
    )


def known_words_sentence(table: pd.DataFrame) -> str:
    """Sum up a `known_words_table`."""
    known, words = table["known_words"].sum(), table["words"].sum()
    text = f"The model knows {known:,} of the {words:,} words in the new documents ({known / max(words, 1):.0%})."
    if thin := int((table["known_share"] < LITTLE_KNOWN).sum()):
        text += (
            f" In {thin:,} of the {len(table):,} it knows under {LITTLE_KNOWN:.0%}, so their shares are less sure: "
            "they may be about something for which it has no topic."
        )
    return text


def new_documents_receipt(new: Corpus, table: pd.DataFrame, is_placed: np.ndarray) -> list[ReceiptLine]:
    """List the receipt of new documents, with a line for each of which the model knows little.

    `is_placed` marks the documents that have topic shares.
    """
    own = {}
    for row, has_shares in zip(table.itertuples(), is_placed, strict=True):
        if row.known_share < LITTLE_KNOWN:
            outcome = "so its shares are less sure" if has_shares else "so it has no topics"
            detail = f"The model knows {row.known_words:,} of its {row.words:,} words, {outcome}."
            own[row.id] = ReceiptLine(row.id, "notice" if has_shares else "empty", detail)
    # Cleaning did not empty a document whose words are only unknown.
    others = [line for line in full_receipt(new) if not (line.status == "empty" and line.name in own)]
    return [*others, *own.values()]
