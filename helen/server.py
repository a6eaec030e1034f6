"""The daemon's end of the unix socket. Only Helen's own user can open it."""

import asyncio
import contextlib
import fcntl
import json
import os
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from pathlib import Path

from channels.advisory import advisory
from channels.command import command
from channels.replies import GaveUp, Proposal, Reply, Result, is_interim
from channels.telemetry import telemetry
from channels.text import Advisory, Command, Telemetry
from channels.wording import terse_age
from helen.assistant import Assistant
from helen.client import address
from helen.errors import HelenError
from units.reading import now

TERMINAL = "terminal"
Message = dict[str, object]
Send = Callable[[Message], None]
_REQUEST_SECONDS = 5.0


@contextlib.contextmanager
def only_daemon(socket_file: Path) -> Iterator[None]:
    try:
        socket_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = socket_file.with_suffix(".lock").open("w")
    except OSError as error:
        raise HelenError(f"Cannot use {socket_file.parent} for the socket: {error.strerror}.") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HelenError(f"Another Helen is already running on {socket_file}.") from None
        yield


@contextlib.asynccontextmanager
async def serving(file: Path, assistant: Assistant, headline: Callable[[], str]) -> AsyncIterator[None]:
    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        def send(message: Message) -> None:
            if not writer.is_closing():
                writer.write(json.dumps(message).encode() + b"\n")

        with contextlib.closing(writer), contextlib.suppress(ValueError, OSError, asyncio.CancelledError):
            send({})
            match json.loads(await asyncio.wait_for(reader.readline(), _REQUEST_SECONDS)):
                case {"ask": str(text)}:
                    await _ask(assistant, text, send)
                case {"read": "status"}:
                    send(await _status(assistant, headline))

    file.unlink(missing_ok=True)
    mask = os.umask(0o177)
    try:
        with address(file) as path:
            server = await asyncio.start_unix_server(serve, path)
    finally:
        os.umask(mask)
    try:
        yield
    finally:
        server.close()
        file.unlink(missing_ok=True)


def rendered(replies: Sequence[Reply]) -> Message:
    at = now()

    def through(render: Callable[[Reply, float], Advisory | Telemetry | Command | None], joiner: str) -> str | None:
        return joiner.join(dict.fromkeys(text.text for reply in replies if (text := render(reply, at)))) or None

    return {
        "advisory": through(advisory, " "),
        "telemetry": through(telemetry, " | "),
        "command": through(command, "\n"),
    }


async def _ask(assistant: Assistant, text: str, send: Send) -> None:
    replies: list[Reply] = []

    def emit(reply: Reply) -> None:
        replies.append(reply)
        send(rendered([reply]))

    exchange = assistant.hear(TERMINAL, text, emit)
    await asyncio.wait([exchange.finished])
    if exchange.finished.cancelled():
        return
    summary: Message = {**exchange.turn.decision.summary()}
    if action := exchange.turn.confirmed:
        summary |= {"verb": action.verb, "unit": action.unit.name, "tier": action.tier}
    final = [reply for reply in replies[:-1] if not is_interim(reply)] + replies[-1:]
    send({"final": summary | {"outcome": _outcome(final[-1])} | rendered(final)})


def _outcome(reply: Reply) -> str | None:
    match reply:
        case Proposal():
            return "proposed"
        case Result(outcome):
            return outcome.verdict
        case GaveUp():
            return "stopped"
        case _:
            return None


async def _status(assistant: Assistant, headline: Callable[[], str]) -> Message:
    overview = await assistant.lab.poller.overview()
    at = now()
    units = [
        {
            "unit": status.unit.name,
            "host": status.unit.host.name,
            "state": status.state(at),
            "age_seconds": round(status.reading.age(at), 1),
            "telemetry": telemetry(status, at).text,
        }
        for status in overview.worst_first(at)
    ]
    shown = assistant.on_screen
    screen = shown and (text := command(shown.value, at)) and f"# shown {terse_age(shown, at)}\n{text.text}"
    well = overview.is_well(at)
    return {"final": {"well": well, "telemetry": headline(), "units": units, "command": screen}}
