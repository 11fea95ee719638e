"""Start the server from the `mixlda` command."""

import runpy
import signal
import sys
from typing import Any

from mixlda_core.corpus import Corpus, load_corpus
from mixlda_core.projects.project import SUFFIX, open_project
from mixlda_core.stream.corpus import whole_corpus
from mixlda_ui.server.site import SITE
from mixlda_ui.state import caps
from mixlda_ui.state.room import room


def _corpus_of(project: str) -> Corpus:
    result = open_project(project)
    return whole_corpus(result.corpus) if result.stream else result.corpus


def launch(port: int | None, browser: bool, classroom: bool, corpus: str | None, address: str | None) -> None:
    """Serve the app until it is stopped, for one person or a classroom, with an optional corpus for every visitor."""
    config: dict[str, Any] = {} if browser else {"server.headless": True}
    if port is not None:
        config["server.port"] = port
    if corpus:
        print("Reading the corpus…", flush=True)
        room.common_corpus = _corpus_of(corpus) if corpus.endswith(SUFFIX) else load_corpus(corpus)
    if classroom:
        room.open_to_class()
        config |= {
            "server.address": address or "0.0.0.0",
            # The access code guards the room, whatever name a student reaches it by.
            "server.allowedHosts": ["*"],
            "server.maxUploadSize": caps.UPLOAD_MEGABYTES,
        }
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        # Closing the terminal's window saves and tidies up, as Ctrl+C does.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    # Streamlit looks for .streamlit/config.toml beside the script that it believes was run.
    sys.argv = [str(SITE / "app.py")]
    runpy.run_path(sys.argv[0])["app"].run(config=config)
