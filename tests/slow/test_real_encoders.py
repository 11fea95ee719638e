"""The real encoders against sentence-transformers, which has an environment of its own. Nothing is downloaded."""

import json
import os
import subprocess

import numpy as np
import pytest
from huggingface_hub import constants

from mixlda_core.embeddings.encoders import ENCODERS
from mixlda_core.embeddings.encoding import encode_texts

PEER = os.environ.get("MIXLDA_PEER_PYTHON")
MODELS = os.environ.get("MIXLDA_PEER_MODELS")
TEXTS = [
    "The harvest failed, and bread doubled in price.",
    "Der Rat beschloss, die Brücke über die Donau neu zu bauen.",
    "Корабль вышел из гавани на рассвете.",
    "昨天的比赛因为大雨取消了。",
    "  CAFÉ, naïve…\n\n1848!  ",
    "Yes",
    "Not at all sure.",
    "The jury heard how the prisoner had pawned the watch that evening. " * 40,
]
_SCRIPT = """
import json, sys
from sentence_transformers import SentenceTransformer
texts = json.load(sys.stdin)
print(json.dumps({name: SentenceTransformer(name).encode(texts, normalize_embeddings=True).tolist()
                  for name in sys.argv[1:]}))
"""


@pytest.mark.skipif(not (PEER and MODELS), reason="needs MIXLDA_PEER_PYTHON and MIXLDA_PEER_MODELS")
def test_our_encodings_are_those_of_sentence_transformers(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", MODELS)
    monkeypatch.setenv("HF_HUB_CACHE", MODELS)
    command = [PEER, "-I", "-c", _SCRIPT, *(encoder.model for encoder in ENCODERS.values())]
    theirs = json.loads(subprocess.run(command, input=json.dumps(TEXTS), text=True, stdout=subprocess.PIPE).stdout)
    for encoder in ENCODERS.values():
        cosines = (encode_texts(encoder, TEXTS) * np.array(theirs[encoder.model])).sum(axis=1)
        print(encoder.model, cosines.round(4))
        assert cosines.min() >= 0.98
