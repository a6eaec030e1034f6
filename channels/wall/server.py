"""The wall's HTTP server. It has no route that changes anything."""

import asyncio
import base64
import contextlib
import hashlib
import hmac
import ipaddress
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import h11

from channels.wall.feed import Feed

MAX_CONNECTIONS = 200
_MOST_REQUEST_BYTES = 16_384
_REQUEST_SECONDS = 10.0
_SEND_BUFFER_BYTES = 1 << 17
_LOCAL_DOMAINS = ("", ".local", ".lan", ".home.arpa")
_HEADERS = {
    "Cache-Control": "no-store",
    "Connection": "close",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Page:
    body: bytes
    status: int = 200
    sort: str = "text/plain; charset=utf-8"
    policy: str = "default-src 'none'"


@dataclass(frozen=True)
class Access:
    address: tuple[str, int]
    token: str | None = None
    names: tuple[str, ...] = ()

    def knows(self, host: str) -> bool:
        """A page on another site can point its own name at this machine, and then read whatever it serves."""
        with contextlib.suppress(ValueError):
            return ipaddress.ip_address(host).is_loopback or self.token is not None
        own = [socket.gethostname().lower() + domain for domain in _LOCAL_DOMAINS] if self.token else []
        return host.removesuffix(".") in ("localhost", self.address[0], *self.names, *own)


@cache
def page() -> Page:
    """One file, so that a kiosk's token is needed in one URL."""
    html, style, script = (Path(__file__).with_name(f"page.{end}").read_text("utf-8") for end in ("html", "css", "js"))
    style_sum, script_sum = (
        base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in (style, script)
    )
    return Page(
        html.replace("@STYLE@", style).replace("@SCRIPT@", script).encode(),
        sort="text/html; charset=utf-8",
        policy=f"default-src 'none'; connect-src 'self'; img-src data:; style-src 'sha256-{style_sum}';"
        f" script-src 'sha256-{script_sum}'",
    )


class WallServer:
    def __init__(self, feed: Feed, pages: Mapping[str, Callable[[], Page]]) -> None:
        self._feed = feed
        self._pages: dict[str, Callable[[], Page]] = {"/": page, **pages}
        self._server: asyncio.Server | None = None
        self._open: set[asyncio.WriteTransport] = set()
        self._access: Access | None = None

    @property
    def url(self) -> str | None:
        if self._server is None:
            return None
        host, port = self._server.sockets[0].getsockname()[:2]
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/"

    async def listen(self, access: Access) -> None:
        """Raises OSError if the address cannot be had."""
        if self._server is None or access != self._access:
            self.close()
            self._access = access
            self._server = await asyncio.start_server(self._serve, *access.address)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None
        for transport in self._open:
            transport.abort()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._open.add(writer.transport)
        try:
            with contextlib.suppress(OSError, asyncio.CancelledError):
                if len(self._open) > MAX_CONNECTIONS:
                    return
                async with asyncio.timeout(_REQUEST_SECONDS):
                    request = await _request(reader)
                    answer = self._answer(request) if request else _refusal(400, "That is not an HTTP request.")
                    writer.write(_head(answer))
                    if answer:
                        writer.write(b"" if request and request.method == b"HEAD" else answer.body)
                        writer.close()
                        await writer.wait_closed()
                        return
                writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
                await self._feed.serve(reader, writer)
        finally:
            self._open.discard(writer.transport)
            writer.transport.abort()

    def _answer(self, request: h11.Request) -> Page | None:
        """None for the feed."""
        assert self._access
        headers, token = dict(request.headers), self._access.token
        try:
            target, host = (
                urlsplit(request.target.decode()),
                urlsplit(f"//{headers.get(b'host', b'').decode()}").hostname,
            )
        except ValueError:
            return _refusal(400, "That address cannot be read.")
        if not self._access.knows(host or ""):
            return _refusal(403, "Helen does not answer to that name. Add it to `wall: names:`.")
        # A token may hold a plus sign, which no kiosk's owner would think to escape.
        offered = [given.encode() for given in parse_qs(target.query.replace("+", "%2B")).get("token", ())]
        offered.append(headers.get(b"authorization", b"").removeprefix(b"Bearer "))
        if token and not any(hmac.compare_digest(given, token.encode()) for given in offered):
            return _refusal(401, "The wall needs its token. Add ?token=... to the address.")
        if request.method not in (b"GET", b"HEAD"):
            return _refusal(405, "The wall is read-only.")
        if target.path == "/events" and request.method == b"GET":
            return None
        return self._pages[target.path]() if target.path in self._pages else _refusal(404, "There is no such page.")


async def _request(reader: asyncio.StreamReader) -> h11.Request | None:
    connection = h11.Connection(h11.SERVER, _MOST_REQUEST_BYTES)
    try:
        while (event := connection.next_event()) is h11.NEED_DATA:
            connection.receive_data(await reader.read(_MOST_REQUEST_BYTES))
    except h11.RemoteProtocolError:
        return None
    return event if isinstance(event, h11.Request) else None


def _refusal(status: int, why: str) -> Page:
    return Page(f"{why}\n".encode(), status)


def _head(answer: Page | None) -> bytes:
    status, own = HTTPStatus.OK, {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
    if answer:
        status = HTTPStatus(answer.status)
        own = {
            "Content-Type": answer.sort,
            "Content-Length": str(len(answer.body)),
            "Content-Security-Policy": answer.policy,
        }
    lines = [
        f"HTTP/1.1 {status.value} {status.phrase}",
        *(f"{name}: {value}" for name, value in (_HEADERS | own).items()),
    ]
    return "\r\n".join([*lines, "", ""]).encode()
