"""The daemon's end of the unix socket. Only Helen's own user can open it."""

import asyncio
import contextlib
import json
import os
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

from channels.advisory import advisory
from channels.command import command
from channels.replies import GaveUp, Proposal, Reply, Result, Started, is_interim
from channels.telemetry import telemetry
from channels.text import Advisory, Command, Telemetry
from channels.wall import terminal
from helen.assistant import Assistant
from helen.client import address
from helen.daemon import Daemon
from helen.errors import HelenError
from units.action import Verdict
from units.reading import now

TERMINAL = "terminal"
Message = dict[str, object]
Send = Callable[[Message], None]
_REQUEST_SECONDS = 5.0


@contextlib.asynccontextmanager
async def serving(file: Path, daemon: Daemon) -> AsyncIterator[None]:
    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        def send(message: Message) -> None:
            if not writer.is_closing():
                writer.write(json.dumps(message).encode() + b"\n")

        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.CancelledError):
            send({})
            match await _request(reader):
                case {"ask": str(text)}:
                    await _ask(daemon.assistant, text, send)
                case {"read": "status"}:
                    send({"final": await _status(daemon)})
                case {"read": "report"}:
                    report = daemon.reporter.on_request(await daemon.poller.overview())
                    send({"final": {"well": report.overview.is_well(now())} | rendered([report])})
                case {"read": "wall"}:
                    await daemon.terminal_feed.serve(reader, writer)
                case {"do": "write"}:
                    daemon.assistant.lab.record.database.flush()
                    send({"final": {}})
                case {"do": "reload"}:
                    send({"final": await _reload(daemon)})

    mask = os.umask(0o177)
    try:
        file.unlink(missing_ok=True)
        with address(file) as path:
            server = await asyncio.start_unix_server(serve, path)
    except OSError as error:
        raise HelenError(f"Cannot make the socket {file}: {error.strerror}. Set XDG_RUNTIME_DIR.") from error
    finally:
        os.umask(mask)
    try:
        yield
    finally:
        server.close()
        file.unlink(missing_ok=True)


async def _request(reader: asyncio.StreamReader) -> object:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(await asyncio.wait_for(reader.readline(), _REQUEST_SECONDS))
    return None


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
    send({"final": summary | {"outcome": _outcome(replies)} | rendered(final)})


def _outcome(replies: Sequence[Reply]) -> str | None:
    match replies[-1]:
        case Proposal():
            return "proposed"
        case Result(outcome):
            return outcome.verdict
        case GaveUp():
            return "stopped"
        case _:
            return Verdict.UNKNOWN if any(isinstance(reply, Started) for reply in replies) else None


async def _reload(daemon: Daemon) -> Message:
    try:
        await daemon.reload()
    except HelenError as error:
        return {"error": str(error)}
    return {"units": len(daemon.setup.catalogue.units)}


async def _status(daemon: Daemon) -> Message:
    await daemon.poller.overview()
    scene, at = daemon.scene(), now()
    overview, view = scene.overview, daemon.viewer.view(scene, at, logs=True)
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
    return {
        "well": overview.is_well(at),
        "telemetry": daemon.headline(),
        "hearing": scene.hearing,
        "findings": [telemetry(found, at).text for found in overview.findings(at)],
        "ailments": [telemetry(ailment, at).text for ailment in scene.ailments],
        "units": units,
        "command": view["helen"].get("command", {}).get("text"),
        "wall": daemon.wall.url,
        "lines": terminal.lines(view, at),
    }
