"""Run a sentence encoder's layers with CTranslate2, in 8-bit integers, from its safetensors weights."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from safetensors import safe_open

from mixlda_core.embeddings.model_files import BERT_TABLE, table_rows
from mixlda_core.support.threads import core_count

#: A text of fewer pieces is encoded in floating point: it has too few for the integers' rounding to average out.
FEWEST_ROUNDED_PIECES = 7
_MOST_THREADS = 8
_LAYER_NORM_EPSILON = 1e-12


def thread_count() -> int:
    """Return how many texts are encoded at a time."""
    return min(core_count(), _MOST_THREADS)


def _layers_spec(weights: str, heads: int, pieces: np.ndarray) -> Any:
    """Describe a BERT model to CTranslate2, with a token table of only these `pieces`."""
    from ctranslate2.specs import Activation, TransformerEncoderSpec

    with safe_open(weights, "np") as file:
        names = list(file.keys())
        tensors = {name: file.get_tensor(name) for name in names if name != BERT_TABLE}

    def fill_linear(linear: Any, *parts: str) -> None:
        linear.weight = np.concatenate([tensors[f"{part}.weight"] for part in parts])
        linear.bias = np.concatenate([tensors[f"{part}.bias"] for part in parts])

    def fill_norm(norm: Any, part: str) -> None:
        norm.gamma = tensors[f"{part}.LayerNorm.weight"]
        norm.beta = tensors[f"{part}.LayerNorm.bias"]

    depth = sum(name.endswith("attention.self.query.weight") for name in names)
    spec = TransformerEncoderSpec(depth, heads, pre_norm=False, activation=Activation.GELU, layernorm_embedding=True)
    spec.scale_embeddings = False
    spec.embeddings[0].weight = table_rows(weights, BERT_TABLE, pieces)
    # Every text is a "first sentence" to BERT, so that type's vector is the same at every position.
    first_sentence = tensors["embeddings.token_type_embeddings.weight"][0]
    spec.position_encodings.encodings = tensors["embeddings.position_embeddings.weight"] + first_sentence
    fill_norm(spec.layernorm_embedding, "embeddings")
    for number, layer in enumerate(spec.layer):
        name = f"encoder.layer.{number}"
        attention = layer.self_attention
        fill_linear(attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        fill_linear(attention.linear[1], f"{name}.attention.output.dense")
        fill_norm(attention.layer_norm, f"{name}.attention.output")
        fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{name}.output")
    return spec


def _load_network(weights: str, heads: int, pieces: np.ndarray, threads: int, precision: str) -> Any:
    """Convert the weights, which takes a fraction of a second, and load them."""
    import ctranslate2

    model = ctranslate2.specs.TransformerEncoderModelSpec(_layers_spec(weights, heads, pieces))
    model.register_vocabulary([str(piece) for piece in pieces.tolist()])
    model.config.unk_token = str(pieces[0])
    model.config.layer_norm_epsilon = _LAYER_NORM_EPSILON
    model.validate()
    model.optimize(quantization=precision)
    with TemporaryDirectory() as folder:
        model.save(folder)
        return ctranslate2.Encoder(folder, inter_threads=threads, intra_threads=1)


def _precision(pieces: Sequence[int]) -> str:
    return "int8" if len(pieces) >= FEWEST_ROUNDED_PIECES else "float32"


def mean_outputs(weights: str, heads: int, texts: Sequence[Sequence[int]]) -> Generator[np.ndarray]:
    """Yield the last layer's mean over each text's pieces, in order. Closing the iterator stops the work.

    Each text goes through alone, on one core. In a batch its vector would depend a little on the other texts.
    """
    threads = thread_count()
    used = np.unique(np.concatenate(texts))
    networks = {each: _load_network(weights, heads, used, threads, each) for each in set(map(_precision, texts))}

    def mean_output(pieces: Sequence[int]) -> np.ndarray:
        output = networks[_precision(pieces)].forward_batch([[str(piece) for piece in pieces]])
        return np.array(output.last_hidden_state)[0].mean(axis=0)

    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(mean_output, texts)
    finally:
        pool.shutdown(cancel_futures=True)
