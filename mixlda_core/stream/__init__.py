"""Online LDA with an infinite vocabulary (Zhai and Boyd-Graber): topics that follow a dated collection.

`StreamModel` learns from lists of words. `fitting.streams` plays a `stream_corpus` through the same learner.
"""

from mixlda_core.stream.corpus import stream_corpus
from mixlda_core.stream.model import StreamModel
from mixlda_core.stream.settings import LIMITS, VOCABULARIES, StreamSettings
from mixlda_core.stream.trace import StreamSnapshot

__all__ = ["LIMITS", "VOCABULARIES", "StreamModel", "StreamSettings", "StreamSnapshot", "stream_corpus"]
