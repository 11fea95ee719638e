"""A click that comes while the app is still preparing the sample joins that work."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from mixlda_core import Settings, load_corpus
from mixlda_core.fitting import prepare
from mixlda_core.support.progress import silent
from mixlda_ui.state import vectors


class Cancelled(BaseException):
    pass


def test_embeddings_under_way_are_waited_for_and_the_wait_can_be_cancelled(monkeypatch):
    corpus, begun, released, made = load_corpus("sample:teaching"), threading.Event(), threading.Event(), []

    def slowly(*_):
        made.append(object())
        begun.set()
        released.wait(10)
        return made[-1]

    def ask(progress):
        return vectors.VectorSources(may_download=False).prepare_fit(corpus, Settings(topics=4), progress).embeddings

    def cancel(*_):
        raise Cancelled

    monkeypatch.setattr(prepare, "prepare_embeddings", slowly)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(ask, silent)
        assert begun.wait(10)
        with pytest.raises(Cancelled):
            ask(cancel)
        assert [ask(lambda *_: released.set())] == [first.result()] == made
