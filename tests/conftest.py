import os
import sys
from pathlib import Path

import pytest

from mixlda_core import Settings, fit, load_corpus

# No test downloads, or depends on what this computer has downloaded. huggingface_hub reads these when it is imported.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_CACHE"] = str(Path(__file__).parent / "no-downloads")


@pytest.fixture(autouse=True)
def private_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MIXLDA_DATA", str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script there, and a spawned process would run it."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def town():
    """ADAP on the teaching sample."""
    return fit(load_corpus("sample:teaching"), Settings(topics=4, sweeps=45, dimensions=6))


@pytest.fixture(scope="session")
def bilingual():
    return fit(load_corpus("sample:bilingual"), Settings(topics=5, sweeps=45, dimensions=6))
