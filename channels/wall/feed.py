"""Pushes the view to every open wall. Each message is encoded once, and no wall is ever waited for."""

import asyncio
import contextlib
import json
from collections.abc import Callable

from channels.wall.view import View
from units.reading import now

HEARTBEAT_SECONDS = 2.0
"""A wall that hears nothing for three of these says that contact is lost."""
_GATHER_SECONDS = 0.04
_MOST_UNREAD_BYTES = 1 << 20


class Feed:
    def __init__(self, view: Callable[[], View]) -> None:
        self._view = view
        self._walls: set[asyncio.WriteTransport] = set()
        self._sent: View = {}
        self._timer: asyncio.TimerHandle | None = None

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Sends server-sent events until the other end goes."""
        self._push()
        writer.write(b"retry: 1000\n" + _event(self._sent, [], whole=True))
        self._walls.add(writer.transport)
        self._push_within(HEARTBEAT_SECONDS)
        try:
            with contextlib.suppress(OSError):
                await reader.read(1)
        finally:
            self._walls.discard(writer.transport)
            writer.transport.abort()

    def poke(self) -> None:
        """Something may have changed."""
        self._push_within(_GATHER_SECONDS)

    def _push_within(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if self._walls and (self._timer is None or self._timer.when() > loop.time() + seconds):
            if self._timer:
                self._timer.cancel()
            self._timer = loop.call_later(seconds, self._push)

    def _push(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, view, sent = None, self._view(), self._sent
        changed = {key: item for key, item in view.items() if item is not sent.get(key) and item != sent.get(key)}
        self._sent = view
        message = _event(changed, [key for key in sent if key not in view]) if self._walls else b""
        for wall in self._walls:
            if wall.get_write_buffer_size() > _MOST_UNREAD_BYTES:
                wall.abort()
            elif not wall.is_closing():
                wall.write(message)
        self._push_within(HEARTBEAT_SECONDS)


def _event(changed: View, gone: list[str], whole: bool = False) -> bytes:
    message = {"now": now(), "whole": whole, "set": changed, "gone": gone}
    return f"data: {json.dumps(message, separators=(',', ':'))}\n\n".encode()
