"""The fast sweep draws what release 1's drew, on every processor, so that a published run can be repeated."""

import zlib

import numpy as np
import pytest

from mixlda_core.gibbs import fast
from mixlda_core.gibbs.counts import padded, tally

WORDS, PASSAGES, LENGTH = 60, 40, 50


def checksum(topics, slope):
    """Of five sweeps over two languages, in which some words have no vector. It needs no BLAS and no logarithm."""
    stream = np.random.PCG64(topics)

    def below(limit, *shape):
        return (stream.random_raw(shape) % limit).astype(np.int32)

    def reals(*shape, fill=0):
        return padded((1 + below(1000, *shape)) / 512, np.float32, fill)

    words, z, languages = below(WORDS, PASSAGES * LENGTH), below(topics, PASSAGES * LENGTH), below(2, WORDS)
    groups = ((words, WORDS), (languages[words], 2), (np.arange(len(z)) // LENGTH, PASSAGES))
    z, counts = z.astype(np.int16), [padded(tally(*each, z, topics), np.int32) for each in groups]
    priors = (reals(PASSAGES, topics), np.float32(0.01), np.array([0.3, 0.4], np.float32))
    mixing = (below(4, WORDS) > 0, np.float32(slope), reals(1, WORDS)[0], reals(1, topics, fill=1))
    tables, uniforms = (reals(WORDS, topics), reals(WORDS, topics)), np.empty(len(z), np.float32)
    for _ in range(5):
        fast.fill_uniforms(stream.random_raw(len(z) // 2), uniforms)
        offsets = np.arange(PASSAGES + 1, dtype=np.int64) * LENGTH
        fast.sweep(words, offsets, languages, z, *counts, *priors, topics, *mixing, *tables, uniforms)
    return zlib.crc32(z.tobytes())


@pytest.mark.parametrize(
    ("topics", "slope", "release_1"), [(2, 1, 697446797), (8, 0, 4193391906), (21, 1, 2741197549), (500, 1, 922494865)]
)
def test_the_draws_are_those_of_release_1(topics, slope, release_1):
    assert checksum(topics, slope) == release_1
