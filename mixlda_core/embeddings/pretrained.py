"""The built-in sources. Each gives a word the mean of its pieces' rows in a model's token table."""

import re
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from scipy import sparse

from mixlda_core.corpus.words.spelling import without_vowel_signs
from mixlda_core.embeddings.encoders import MULTILINGUAL_ENCODER
from mixlda_core.embeddings.model_files import BERT_TABLE, load_tokenizer, table_rows
from mixlda_core.support.progress import Progress

_MULTILINGUAL_UNKNOWN = 3
_OTHER_SCRIPTS = re.compile("[^\x00-\u024f\u1e00-\u1eff’]")


def _mean_of_pieces(words: Sequence[str], tokenizer: str, weights: str, table: str, unknown: int) -> np.ndarray:
    """Return a float32 row for each word; zeros for a word that is empty or has an unknown piece."""
    spaced = [word.replace("_", " ") for word in words]
    encodings = load_tokenizer(tokenizer).encode_batch(spaced, add_special_tokens=False, padding=None)
    pieces: list[list[int]] = [[] if unknown in (ids := encoding.ids) else ids for encoding in encodings]
    lengths = np.array([len(ids) for ids in pieces])
    used, columns = np.unique(np.array([piece for ids in pieces for piece in ids], np.intp), return_inverse=True)
    rows = table_rows(weights, table, used)
    shares = np.repeat(1 / np.maximum(lengths, 1), lengths).astype(np.float32)
    means = sparse.csr_array((shares, columns, np.r_[0, lengths.cumsum()]), shape=(len(words), len(used)))
    return means @ rows


def english_vectors(words: Sequence[str]) -> np.ndarray:
    """Return WordLlama's 256-dimensional vectors, for words in Latin letters.

    The files are read from its wheel without importing it: the import reconfigures logging, and its own
    loader does not work with tokenizers 1.0.
    """
    folder = Path(str(distribution("wordllama").locate_file("wordllama")))
    return _mean_of_pieces(
        ["" if _OTHER_SCRIPTS.search(word) else word for word in words],
        str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json"),
        str(folder / "weights" / "l2_supercat_256.safetensors"),
        "embedding.weight",
        unknown=0,
    )


def multilingual_is_downloaded() -> bool:
    """Return whether the multilingual vectors can be used without a download."""
    return MULTILINGUAL_ENCODER.is_downloaded


def multilingual_vectors(words: Sequence[str], progress: Progress) -> np.ndarray:
    """Return 384-dimensional vectors in one space for some 50 languages."""
    tokenizer, weights = MULTILINGUAL_ENCODER.files(progress)
    progress(1, "Looking up multilingual vectors")
    # A vowel sign is a piece of its own, and would make all the words that have it resemble one another.
    plain = [without_vowel_signs(word) for word in words]
    return _mean_of_pieces(plain, tokenizer, weights, BERT_TABLE, _MULTILINGUAL_UNKNOWN)
