"""`helen wall`: the wall in a terminal."""

import contextlib
import json
import os
import select
import shutil
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Iterator

from channels.wall import terminal
from helen import paths
from helen.client import connect
from helen.errors import HelenError, NoDaemonError
from units.reading import now

_LOST_SECONDS = 6.0
_COLOURS = {"well": "32", "bad": "1;31", "resting": "33", "unknown": "35"}
_MARKS = {"well": "+", "bad": "!", "resting": "-", "unknown": "?"}
View = dict[str, terminal.Item]


def wall(_: Namespace) -> None:
    if not sys.stdout.isatty():
        raise HelenError("`helen wall` needs a terminal. `helen status` prints the same once.")
    frames = _frames()
    first = next(frames)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The other screen, with no cursor and no wrapping.
    print("\x1b[?1049h\x1b[?25l\x1b[?7l", end="")
    try:
        with contextlib.suppress(KeyboardInterrupt):
            _draw(first)
            for frame in frames:
                _draw(frame)
    finally:
        print("\x1b[?7h\x1b[?25h\x1b[?1049l", end="", flush=True)


def _frames() -> Iterator[list[terminal.Line]]:
    view, heard = View(), now()
    while True:
        try:
            with connect(paths.socket_file(), {"read": "wall"}, 1) as connection:
                unread, opened = b"", now()
                while now() - max(heard, opened) < _LOST_SECONDS:
                    if select.select([connection], [], [], 0.5)[0]:
                        if not (data := connection.recv(1 << 20)):
                            break
                        *events, unread = (unread + data).split(b"\n\n")
                        for message in (json.loads(event.partition(b"data: ")[2]) for event in events):
                            kept = (
                                {} if message["whole"] else {k: v for k, v in view.items() if k not in message["gone"]}
                            )
                            view, heard = kept | message["set"], message["now"]
                    if view:
                        yield terminal.lines(view, now(), now() - heard if now() - heard > _LOST_SECONDS else None)
        except (NoDaemonError, ConnectionError):
            if not view:
                raise
        yield terminal.lines(view, now(), now() - heard)
        time.sleep(0.5)


def _draw(lines: list[terminal.Line]) -> None:
    height = shutil.get_terminal_size().lines
    talk = [line for line in lines if line[0] == "talk"][: height // 3]
    lab, room = [line for line in lines if line[0] != "talk"], height - len(talk)
    if len(lab) > room:  # what is well gives way first
        spare = [index for index, (tone, _) in enumerate(lab) if index and tone == "well"][::-1][: len(lab) - room + 1]
        kept = [line for index, line in enumerate(lab) if index not in set(spare)][: room - 1]
        lab = [*kept, ("", f"and {len(lab) - len(kept)} more lines; `helen status` has them all")]
    print("\x1b[H" + "\x1b[K\n".join(_painted(*line) for line in (*lab, *talk)) + "\x1b[J", end="", flush=True)


def _painted(tone: str, text: str) -> str:
    marked = f"{_MARKS.get(tone, ' ')} {text}"
    return f"\x1b[{_COLOURS[tone]}m{marked}\x1b[0m" if tone in _COLOURS and not os.environ.get("NO_COLOR") else marked
