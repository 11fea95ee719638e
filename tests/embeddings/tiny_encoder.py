"""A BERT model small enough to write in a test, and texts whose subjects it alone knows."""

import json
from functools import cache
from string import ascii_lowercase

import numpy as np
from safetensors.numpy import save

WIDTH = 24
SUBJECTS = 4
_WORDS_OF_A_SUBJECT = 600
_MARKS = ["<s>", "<pad>", "</s>", "<unk>"]


def _nonsense_words():
    letters = np.random.default_rng(0).choice(list(ascii_lowercase), (SUBJECTS * _WORDS_OF_A_SUBJECT, 7))
    return ["".join(row) for row in letters]


#: Word number n belongs to subject n % SUBJECTS.
WORDS = _nonsense_words()
PIECES = [*_MARKS, *WORDS, "ship", "barco", "king", "rey"]


def _table():
    random = np.random.default_rng(1)
    centres = random.normal(size=(SUBJECTS, WIDTH))
    return (centres[np.arange(4096) % SUBJECTS] + random.normal(0, 0.7, (4096, WIDTH))).astype(np.float32)


TABLE = _table()


@cache
def tensors():
    """Two layers of random weights, which are small enough to leave the table's meaning in the output."""
    random = np.random.default_rng(2)
    found = {
        "embeddings.word_embeddings.weight": TABLE,
        "embeddings.position_embeddings.weight": random.normal(0, 0.3, (256, WIDTH)),
        "embeddings.token_type_embeddings.weight": random.normal(0, 0.3, (2, WIDTH)),
    }
    norms = ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        shapes = {f"attention.{name}": (WIDTH, WIDTH) for name in ("self.query", "self.key", "self.value")}
        shapes |= {"attention.output.dense": (WIDTH, WIDTH), "intermediate.dense": (48, WIDTH)}
        for name, shape in {**shapes, "output.dense": (WIDTH, 48)}.items():
            found[f"{layer}.{name}.weight"] = random.normal(0, 0.2, shape)
            found[f"{layer}.{name}.bias"] = random.normal(0, 0.2, shape[0])
    for name in norms:
        found[f"{name}.LayerNorm.weight"] = random.normal(1, 0.2, WIDTH)
        found[f"{name}.LayerNorm.bias"] = random.normal(0, 0.2, WIDTH)
    return {name: values.astype(np.float32) for name, values in found.items()}


_TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "WhitespaceSplit"},
    "post_processor": {"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]},
    "model": {"type": "Unigram", "unk_id": 3, "vocab": [[piece, -1.0] for piece in PIECES]},
}
FILES = {"tokenizer.json": json.dumps(_TOKENIZER).encode(), "model.safetensors": save(tensors())}


def install(cache_folder, model):
    """Put the files where huggingface_hub would have downloaded them."""
    home = cache_folder / f"models--{model.replace('/', '--')}"
    snapshot = home / "snapshots" / ("0" * 40)
    snapshot.mkdir(parents=True)
    (home / "refs").mkdir()
    (home / "refs" / "main").write_text(snapshot.name)
    for name, data in FILES.items():
        (snapshot / name).write_bytes(data)


def sentences(count=120, seed=0, words=5, part=slice(None)):
    """Sentences that seldom share a word. Sentence number n is about subject n % SUBJECTS."""
    random = np.random.default_rng(seed)
    return [" ".join(random.choice(WORDS[number % SUBJECTS :: SUBJECTS][part], words)) for number in range(count)]
