"""Talks to the daemon over its unix socket: one JSON line out, and JSON lines back. Light, so that it starts fast."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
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


def request(file: Path, message: dict[str, str]) -> Iterator[dict[str, Any]]:
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as lines:
        connection.settimeout(_FIRST_ANSWER_SECONDS)
        try:
            with address(file) as path:
                connection.connect(path)
            # Nothing is sent until the daemon has greeted, so a frozen one cannot act on it later.
            if not lines.readline():
                raise ConnectionResetError(0, "it closed the connection")
            connection.sendall(json.dumps(message).encode() + b"\n")
        except OSError as error:
            raise NoDaemonError(
                f"No daemon answers at {file} ({error.strerror or 'timed out'}). Start one with `helen run`."
            ) from error
        connection.settimeout(None)
        for line in lines:
            answer = json.loads(line)
            yield answer
            if answer.get("final"):
                return
    raise HelenError("The daemon stopped before its final reply. If an action was under way, its outcome is unknown.")
