"""Read a pretrained model's tokenizer, and the rows of its token table."""

from functools import cache
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

#: The name of a BERT model's token table.
BERT_TABLE = "embeddings.word_embeddings.weight"


@cache
def load_tokenizer(path: str) -> Any:
    """Load a tokenizer, once for the whole process."""
    return Tokenizer.from_file(path).compile()


def table_rows(weights: str, table: str, pieces: np.ndarray) -> np.ndarray:
    """Read the float32 rows of some `pieces`, and not the whole table, which may have 400 MB."""
    with safe_open(weights, "np") as tensors:
        whole = tensors.get_slice(table)
        rows = [whole[piece : piece + 1] for piece in pieces.tolist()]
        return np.vstack(rows or [whole[:1][:0]]).astype(np.float32)
