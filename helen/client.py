"""Talks to the daemon over its unix socket: one JSON line out, and JSON lines back. Light, so that it starts fast."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from helen.errors import HelenError, NoDaemonError

_FIRST_ANSWER_SECONDS = 5.0


@contextmanager
def address(file: Path) -> Iterator[str]:
    """A socket's path is limited to 108 bytes. Reached through its open directory, it is always short."""
    directory = os.open(file.parent, os.O_PATH)
    try:
        yield f"/proc/self/fd/{directory}/{file.name}"
    finally:
        os.close(directory)


def connect(file: Path, message: dict[str, str], patience_seconds: float = _FIRST_ANSWER_SECONDS) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(patience_seconds)
    try:
        with address(file) as path:
            connection.connect(path)
        # Nothing is sent until the daemon has greeted, so a frozen one cannot act on it later.
        if not connection.recv(3):
            raise ConnectionResetError(0, "it closed the connection")
        connection.sendall(json.dumps(message).encode() + b"\n")
    except OSError as error:
        connection.close()
        raise NoDaemonError(
            f"No daemon answers at {file} ({error.strerror or 'timed out'}). Start one with `helen run`."
        ) from error
    connection.settimeout(None)
    return connection


def request(file: Path, message: dict[str, str]) -> Iterator[dict[str, Any]]:
    with connect(file, message) as connection, connection.makefile("rb") as lines, suppress(ConnectionError):
        for line in (line for line in lines if line.endswith(b"\n")):
            answer = json.loads(line)
            yield answer
            if "final" in answer:
                return
    raise HelenError("The daemon stopped before its final reply. If an action was under way, its outcome is unknown.")
