"""Hold the workspaces of everyone that this process serves.

The room is a module's global, which Streamlit's "Clear cache" cannot empty.
"""

import hmac
import secrets
import threading
import time

from mixlda_core.corpus import Corpus
from mixlda_core.embeddings import encoding_cache
from mixlda_core.projects.store import ProjectStore, data_folder
from mixlda_core.runs.queue import Queue
from mixlda_core.support.errors import InputError
from mixlda_core.support.threads import core_count
from mixlda_ui.state import caps
from mixlda_ui.state.sharing import shared_fits
from mixlda_ui.state.sources import Loaded
from mixlda_ui.state.workspace import Workspace

COOKIE = "mixlda_visitor"
#: Without the letters and digits that look alike on a projector.
_CODE_LETTERS = "ACDEFHJKMNPRTUVWXY3479"


class Room:
    """The visitors' workspaces, and the queue that their runs share.

    By default it is one person's, with projects in their data folder. `open_to_class` makes it a classroom.

    Attributes:
        access_code: Empty unless this is a classroom.
        common_corpus: What every new workspace starts with.
    """

    def __init__(self) -> None:
        self.access_code = ""
        self.common_corpus: Corpus | None = None
        self._queue = Queue(max(core_count(), 2))
        self._store: ProjectStore | None = ProjectStore(data_folder() / "projects")
        self._secret = secrets.token_bytes(32)
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.Lock()

    def open_to_class(self) -> None:
        """Make this a classroom, with an access code and a temporary project store for each visitor."""
        letters = "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))
        self.access_code = f"{letters[:4]}-{letters[4:]}"
        # One core is left for the pages.
        self._queue = Queue(max(core_count() - 1, 1))
        self._store = None
        encoding_cache.is_writable = False

    def _signed(self, name: str) -> str:
        return f"{name}.{hmac.new(self._secret, name.encode(), 'sha256').hexdigest()[:32]}"

    def new_token(self) -> str:
        """Make a signed random token, by which a visitor's cookie names their workspace."""
        return self._signed(secrets.token_hex(16))

    def admits(self, token: str) -> bool:
        """Tell whether this room signed a token."""
        return secrets.compare_digest(token.encode(), self._signed(token.partition(".")[0]).encode())

    def workspace(self, token: str) -> Workspace:
        """Return a visitor's workspace and note the time. A newcomer gets a new one, unless the room is full."""
        with self._lock:
            if token not in self._workspaces:
                if self.access_code and len(self._workspaces) >= caps.VISITORS:
                    raise InputError(f"The room is full: it holds {caps.VISITORS} visitors.")
                self._workspaces[token] = Workspace(self._queue, self._store)
                if self.common_corpus:
                    shared_fits.corpora.add(self.common_corpus)
                    lent = Loaded.of(self.common_corpus.collection, is_lent=True)
                    self._workspaces[token].adopt_corpus(self.common_corpus, lent)
            self._workspaces[token].last_seen = time.monotonic()
            return self._workspaces[token]

    def expire(self) -> None:
        """Forget a classroom's visitors who have been away for long, with their runs and files."""
        if self.access_code:
            self._drop(time.monotonic() - caps.IDLE_SECONDS)

    def close(self) -> None:
        """Close every workspace, with its runs and temporary files."""
        self._drop(float("inf"))

    def _drop(self, seen_before: float) -> None:
        with self._lock:
            tokens = [token for token, space in self._workspaces.items() if space.last_seen < seen_before]
            dropped = [self._workspaces.pop(token) for token in tokens]
        for space in dropped:
            space.close()


room = Room()
