import os
import time
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants, file_download

from tests.embeddings.mock_hub import Hub, serving


@pytest.fixture
def hub(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with serving(Hub, manner="whole") as server:
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DOWNLOAD_TIMEOUT": 30,
            "HF_HUB_ETAG_TIMEOUT": 10,
            "DOWNLOAD_CHUNK_SIZE": 1024,
        }.items():
            monkeypatch.setattr(constants, name, value)
        # The library would rest for a second before each retry.
        monkeypatch.setattr(file_download, "time", SimpleNamespace(**vars(time) | {"sleep": lambda _: None}))
        huggingface_hub.close_session()
        yield server
    huggingface_hub.close_session()
