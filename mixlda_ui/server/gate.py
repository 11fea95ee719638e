"""Gives each browser a visitor's cookie. In a classroom, it does so only for the access code."""

import math
import re
import secrets
from pathlib import Path
from time import monotonic
from urllib.parse import parse_qs, quote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from mixlda_core.support.errors import InputError
from mixlda_ui.state.room import COOKIE, room

_FORM = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
_RESTARTED = "Your teacher has restarted MixLDA, so there is a new code, and your earlier work is gone."
_FREE_GUESSES = 3
_LONGEST_WAIT = 60
_LONGEST_FORM = 200
#: The cookie outlasts the browser. In a classroom it is void once the server stops.
_COOKIE_SECONDS = 7 * 24 * 3600


class Throttle:
    """Slows down the guessing of the access code.

    After three wrong guesses an address waits 1, 2, 4 and up to 60 seconds for each further one.
    """

    def __init__(self) -> None:
        self._failures: dict[str, tuple[int, float]] = {}

    def wait(self, address: str, now: float) -> int:
        """Return the seconds that an address must still wait before its next guess."""
        count, last = self._failures.get(address, (0, now))
        delay = min(2 ** min(count - _FREE_GUESSES, 10), _LONGEST_WAIT) if count >= _FREE_GUESSES else 0
        return max(math.ceil(last + delay - now), 0)

    def fail(self, address: str, now: float) -> None:
        """Count a wrong guess against an address, and forget the addresses that have long been quiet."""
        self._failures = {key: each for key, each in self._failures.items() if now - each[1] < 10 * _LONGEST_WAIT}
        count, _ = self._failures.get(address, (0, now))
        self._failures[address] = (count + 1, now)


def _cookie(token: str) -> str:
    return f"{COOKIE}={token}; Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"


def _form(message: str, status: int) -> Response:
    return HTMLResponse(_FORM.replace("{message}", message), status, {"Cache-Control": "no-store"})


def _back_to_page(request: Request, headers: dict[str, str] | None = None) -> Response:
    place = f"/{quote(request.url.path.lstrip('/'))}?{request.url.query}".removesuffix("?")
    return RedirectResponse(place, 303, headers)


def _normalised_code(code: str) -> bytes:
    """Return a code without the case, spaces and dashes that people type differently."""
    return re.sub(r"[\W_]", "", code).upper().encode()


class Gate:
    """ASGI middleware in front of every route and socket."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._throttle = Throttle()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass a request on to the app, giving a cookie or asking for the access code as need be."""
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        token = HTTPConnection(scope).cookies.get(COOKIE, "")
        handler = self._app
        if not room.access_code:
            send = send if token else self._with_cookie(send)
        elif scope["type"] == "websocket":
            handler = handler if room.admits(token) else WebSocketClose(1008)
        elif not room.admits(token):
            handler = await self._ask_for_code(Request(scope, receive))
        elif scope["method"] == "POST":
            # The form of a second tab, after the first has let this browser in.
            handler = _back_to_page(Request(scope))
        elif scope["method"] == "PUT":
            handler = self._refuse_upload(Request(scope), token) or handler
        return await handler(scope, receive, send)

    @staticmethod
    def _with_cookie(send: Send) -> Send:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Set-Cookie", _cookie(room.new_token()))
            await send(message)

        return sending

    async def _ask_for_code(self, request: Request) -> Response:
        """Show the form for the access code, or check the code that it posted.

        The form posts to the address that was asked for, so a link keeps its settings.
        """
        length = request.headers.get("content-length", "")
        if request.method != "POST" or not length.isdecimal() or int(length) > _LONGEST_FORM:
            return _form(_RESTARTED if COOKIE in request.cookies else "", 401)
        guess = parse_qs((await request.body()).decode("latin-1")).get("code", [""])[0]
        address = request.client.host if request.client else ""
        now = monotonic()
        if wait := self._throttle.wait(address, now):
            return _form(f"Too many wrong codes. Wait {wait} s, and then try again.", 429)
        if not secrets.compare_digest(_normalised_code(guess), _normalised_code(room.access_code)):
            self._throttle.fail(address, now)
            return _form("That is not the code. Check it and try again.", 401)
        return _back_to_page(request, {"Set-Cookie": _cookie(room.new_token())})

    @staticmethod
    def _refuse_upload(request: Request, token: str) -> Response | None:
        """Return a refusal if an upload is past the visitor's allowance or states no length, and else None.

        Streamlit limits each file, but holds any number of them in memory.
        """
        length = request.headers.get("content-length", "")
        if not length.isdecimal():
            return PlainTextResponse("An upload must state its length.", 411)
        try:
            room.workspace(token).count_upload(int(length))
        except InputError as error:
            return PlainTextResponse(str(error), 413)
        return None
