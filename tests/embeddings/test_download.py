"""The multilingual download, through the real library, against a server of our own."""

import threading

import numpy as np
import pytest
from huggingface_hub import constants

from mixlda_core import InputError
from mixlda_core.embeddings.pretrained import multilingual_is_downloaded, multilingual_vectors
from mixlda_core.support.progress import silent
from tests.embeddings.mock_hub import Socks, serving
from tests.embeddings.tiny_encoder import PIECES, TABLE


class Stopped(BaseException):
    pass


def downloads_well(progress=silent):
    np.testing.assert_array_equal(multilingual_vectors(["rey"], progress), TABLE[[PIECES.index("rey")]])
    return multilingual_is_downloaded()


def ends_as(work):
    """What `work` returns or raises in a thread of its own, as in the app; None if it hangs."""
    outcomes = [None]

    def attempt():
        try:
            outcomes.append(work())
        except BaseException as error:
            outcomes.append(type(error))

    (thread := threading.Thread(target=attempt, daemon=True)).start()
    thread.join(20)
    return outcomes[-1]


def test_it_is_downloaded_once(hub):
    assert not multilingual_is_downloaded()
    assert downloads_well()
    hub.requests.clear()
    assert downloads_well() and not hub.requests


def test_a_stopped_download_leaves_nothing_and_can_be_started_again(hub, tmp_path):
    def stop_halfway(share, phrase):
        if 0 < share < 1 and "MB" in phrase:
            raise Stopped

    hub.manner = "slow"
    assert ends_as(lambda: downloads_well(stop_halfway)) is Stopped
    assert not multilingual_is_downloaded()
    hub.manner = "whole"
    assert ends_as(downloads_well) is True
    assert not list(tmp_path.rglob("*.incomplete"))


def test_a_stalled_download_can_be_stopped(hub):
    def stop_when_halted(*_):
        if hub.halted.is_set():
            raise Stopped

    hub.manner = "stalled"
    assert ends_as(lambda: downloads_well(stop_when_halted)) is Stopped
    hub.manner = "whole"
    hub.released.set()
    assert ends_as(downloads_well) is True


@pytest.mark.parametrize("manner", ["stalled", "cut", "missing"])
def test_a_failure_is_one_plain_message(hub, manner, monkeypatch, tmp_path, caplog):
    hub.manner = manner
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.2)
    with pytest.raises(InputError, match="Check the connection, or choose the corpus embeddings"):
        downloads_well()
    assert not multilingual_is_downloaded() and not list(tmp_path.rglob("*.incomplete"))
    assert not caplog.records


def test_a_cache_that_cannot_be_written_is_named(hub, tmp_path):
    (tmp_path / "hub").write_text("a file where the folder should be")
    with pytest.raises(InputError, match="cannot be written"):
        downloads_well()


def test_through_a_socks_proxy(hub, monkeypatch):
    with serving(Socks, target=hub.server_address) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_port}")
        assert downloads_well()
        assert len(proxy.requests) == len(hub.requests) > 0


def test_a_kind_of_proxy_that_cannot_be_used_is_named(hub, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://127.0.0.1:{hub.server_port}")
    with pytest.raises(InputError, match="Check the proxy"):
        downloads_well()
