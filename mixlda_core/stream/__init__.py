"""Online LDA with an infinite vocabulary (Zhai and Boyd-Graber): topics that follow a dated collection.

`StreamModel` learns from lists of words. `StreamPlayer` plays a `stream_corpus` through the same learner and
gives an ordinary `Result`, which the other functions here take.
"""

from mixlda_core.stream.corpus import stream_corpus
from mixlda_core.stream.model import StreamModel
from mixlda_core.stream.player import StreamPlayer, extend, infer_stream
from mixlda_core.stream.replays import SWEPT, compare_baselines, sensitivity_sweep, word_ranks
from mixlda_core.stream.review import new_words, stream_notices, stream_snapshots, stream_words, word_passages
from mixlda_core.stream.settings import LIMITS, VOCABULARIES, StreamSettings
from mixlda_core.stream.state import check_state
from mixlda_core.stream.trace import StreamSnapshot

__all__ = [
    "LIMITS",
    "SWEPT",
    "VOCABULARIES",
    "StreamModel",
    "StreamPlayer",
    "StreamSettings",
    "StreamSnapshot",
    "check_state",
    "compare_baselines",
    "extend",
    "infer_stream",
    "new_words",
    "sensitivity_sweep",
    "stream_corpus",
    "stream_notices",
    "stream_snapshots",
    "stream_words",
    "word_passages",
    "word_ranks",
]
