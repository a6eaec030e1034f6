"""The commands that read the state file."""

import json
from argparse import Namespace
from contextlib import closing, suppress
from dataclasses import asdict
from datetime import UTC, datetime

from channels.text import one_line
from helen import paths
from helen.client import connect
from helen.errors import HelenError
from helen.record import Record

_HISTORY_WORDS = {"confirm": "said yes", "cancel": "said no", "action": "ran", "conversation": "talked"}


def _record() -> "closing[Record]":
    with suppress(HelenError), connect(paths.socket_file(), {"do": "write"}, 1) as daemon, suppress(OSError):
        daemon.settimeout(2)
        daemon.recv(100)  # it has written what it was holding back
    return closing(Record(paths.state_file(), only_reading=True))


def history(arguments: Namespace) -> None:
    with _record() as record:
        entries = record.deeds.history(min(arguments.last, 2**62) or -1)
    for entry in entries:
        when = datetime.fromtimestamp(entry.at, UTC).astimezone()
        if arguments.json:
            print(json.dumps(asdict(entry) | {"at": when.isoformat(timespec="seconds")}))
        else:
            what = " ".join(filter(None, (_HISTORY_WORDS.get(entry.route, "asked"), entry.verb, entry.unit)))
            print(
                f"{when:%Y-%m-%d %H:%M:%S}  {entry.id or '':6}  {entry.source:8}  {one_line(what):36} "
                f" {one_line(entry.found)}"
            )
    if not entries and not arguments.json:
        print("Nothing has been asked.")


def refusals(arguments: Namespace) -> None:
    with _record() as record:
        ranked = record.deeds.refusals()
    for refusal in ranked:
        last = datetime.fromtimestamp(refusal.last, UTC).astimezone()
        if arguments.json:
            print(json.dumps(asdict(refusal) | {"last": last.isoformat(timespec="seconds")}))
        else:
            print(
                f"{refusal.count:4}  {refusal.route:8} {f'{refusal.verb} {refusal.target}':40} last"
                f" {last:%Y-%m-%d %H:%M}"
            )
    if not ranked and not arguments.json:
        print("Nothing has been refused.")
