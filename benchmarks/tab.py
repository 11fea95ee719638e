"""A browser tab without the browser: it speaks Streamlit's protocol, so that 25 leave the cores to the server."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx2
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect


class Tab:
    """`seconds` has the time from each request to the end of the page that answered it."""

    def __init__(self, socket: ClientConnection, client: httpx2.AsyncClient) -> None:
        self._socket, self._client = socket, client
        self._page, self._session, self._pages, self._poll = "", "", {}, None
        self._widgets: dict[str, object] = {}
        self.shown = b""
        self.seconds: list[float] = []

    async def _draw(self, fragment: str = "", **widget: object) -> None:
        request, began = BackMsg(), time.perf_counter()
        state = request.rerun_script
        state.page_script_hash, state.fragment_id, state.is_auto_rerun = self._page, fragment, bool(fragment)
        if widget:
            state.widget_states.widgets.add(**widget)
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(data := await self._socket.recv())
            kind = message.WhichOneof("type")
            if kind == "new_session" and not message.metadata.run.fragment_ids:
                self._session = message.new_session.initialize.session_id
                self.shown, self._widgets, self._poll = b"", {}, None
            elif kind == "navigation":
                self._page = message.navigation.page_script_hash
                self._pages = {page.page_name: page.page_script_hash for page in message.navigation.app_pages}
            elif kind == "auto_rerun":
                self._poll = message.auto_rerun
            elif kind == "delta":
                self.shown += data
                self._note_widget(message)
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                break
        self.seconds.append(time.perf_counter() - began)
        if b"Something went wrong" in self.shown or b"notice error" in self.shown:
            raise RuntimeError(f"A page shows an error: {self.shown[-500:]!r}")

    def _note_widget(self, message: ForwardMsg) -> None:
        element, tabs = message.delta.new_element, message.delta.add_block.tab_container
        if tabs.id:
            self._widgets["tabs"] = tabs
        elif (kind := element.WhichOneof("type")) and hasattr(widget := getattr(element, kind), "label"):
            self._widgets[widget.label] = widget

    async def go(self, page: str) -> None:
        self._page = self._pages.get(page, "")
        await self._draw()

    async def click(self, label: str) -> None:
        await self._draw(id=self._widgets[label].id, trigger_value=True)

    async def enter(self, label: str, text: str) -> None:
        """Type into a field or, with the label "tabs", open a tab."""
        await self._draw(id=self._widgets[label].id, string_value=text)

    async def wait(self) -> None:
        """Redraw as often as the page asks, until its run has ended."""
        while self._poll:
            await asyncio.sleep(self._poll.interval)
            await self._draw(self._poll.fragment_id)

    async def download(self, label: str) -> str:
        request, began = BackMsg(), time.perf_counter()
        asked = request.backend_operation_request
        asked.request_id, asked.session_id = label, self._session
        asked.deferred_file.file_id = self._widgets[label].deferred_file_id
        await self._socket.send(request.SerializeToString())
        while not (message := ForwardMsg.FromString(await self._socket.recv())).HasField("backend_operation_response"):
            pass
        response = await self._client.get(message.backend_operation_response.deferred_file.url)
        self.seconds.append(time.perf_counter() - began)
        return response.raise_for_status().text


@asynccontextmanager
async def entered(url: str, code: str) -> AsyncIterator[Tab]:
    """A new visitor on the first page."""
    async with httpx2.AsyncClient(base_url=url, trust_env=False, timeout=60) as client:
        await client.post("", data={"code": code})
        cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items())}
        address = url.replace("http", "ws", 1) + "_stcore/stream"
        async with connect(address, additional_headers=cookies, max_size=None, proxy=None, compression=None) as socket:
            await (tab := Tab(socket, client)).go("Corpus")
            yield tab
