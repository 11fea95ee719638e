"""What is served besides the pages, and what happens as the server starts and stops."""

import asyncio
import gc
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from streamlit.runtime import get_instance

from mixlda_core.support.threads import serial_blas
from mixlda_ui.server.downloads import spare_downloads
from mixlda_ui.server.gate import Gate
from mixlda_ui.state.room import room
from mixlda_ui.state.warm_up import warm_up

_PACKAGE = Path(__file__).resolve().parents[1]
#: The folder of app.py and pages/: the checkout, or their copy inside an installed wheel.
SITE = _PACKAGE.parent if (_PACKAGE.parent / "pages" / "corpus.py").is_file() else _PACKAGE / "_site"
_EXPIRY_CHECK_SECONDS = 60


def url_path(name: str = "") -> str:
    """Return the absolute URL path of a page or file, under the server's base path."""
    return "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/")]), name])


def _serve_plotly(_: Request) -> FileResponse:
    path = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return FileResponse(str(path), media_type="text/javascript", headers={"Cache-Control": "max-age=86400"})


def _network_addresses() -> list[str]:
    """Return this computer's addresses on its networks, found without sending anything."""
    import psutil

    cards = psutil.net_if_addrs().values()
    found = [each.address for card in cards for each in card if each.family == socket.AF_INET]
    return [address for address in found if not address.startswith(("127.", "169.254."))]


def _announce_addresses() -> None:
    address = st.get_option("server.address") or "127.0.0.1"
    port = st.get_option("server.port")
    hosts = ["127.0.0.1", *_network_addresses()] if address == "0.0.0.0" else [address]
    urls = [f"http://{host}:{port}{url_path()}" for host in hosts]
    lines = [f"MixLDA is at {urls[0]}", *(f"In the room: {url}" for url in urls[1:])]
    if room.access_code:
        lines.append(f"Access code: {room.access_code}")
    print(*lines, "Press Ctrl+C to stop it.", sep="\n", flush=True)
    if not st.get_option("server.headless"):
        threading.Timer(0.5, webbrowser.open, urls[:1]).start()


async def _expire_workspaces() -> None:
    while True:
        await asyncio.sleep(_EXPIRY_CHECK_SECONDS)
        await asyncio.to_thread(room.expire)


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    with serial_blas():
        # What has been loaded stays. From here on garbage can hold whole models, so it is collected soon.
        gc.freeze()
        gc.set_threshold(2000)
        spare_downloads(get_instance().media_file_mgr)
        _announce_addresses()
        warm_up()
        expiry = asyncio.create_task(_expire_workspaces())
        try:
            yield
        finally:
            expiry.cancel()
            with suppress(OSError):
                room.close()


def _show_page_error(_: Exception) -> bool:
    st.error(
        "Something went wrong on this page. Your corpus and finished runs are safe. "
        "The details are in the window that started MixLDA."
    )
    return True


def app_options() -> dict[str, Any]:
    """Return the keywords of `st.App`: its routes, middleware, lifespan and error handler."""
    return {
        "routes": [Route("/{base:path}plotly.js", _serve_plotly)],
        "middleware": [Middleware(Gate)],
        "lifespan": _lifespan,
        "on_script_error": _show_page_error,
    }
