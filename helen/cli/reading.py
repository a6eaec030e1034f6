"""The commands that only read files."""

import json
from argparse import Namespace
from contextlib import closing, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import import_module, metadata

from channels.command import command
from channels.replies import Abilities
from channels.text import one_line
from channels.wording import count, numeral
from helen import config, paths, startup
from helen.client import connect
from helen.config import secret
from helen.config.schema import json_schema
from helen.errors import HelenError
from helen.handlers import offered
from helen.owner.names import sound_alikes
from helen.record import Record
from units.reach import reach
from units.reading import now
from units.runner import for_a_person

_HISTORY_WORDS = {"confirm": "said yes", "cancel": "said no", "action": "ran", "conversation": "talked"}


def version(_: Namespace) -> None:
    print(f"helen {metadata.version('helen-homelab')}")


def completion(arguments: Namespace) -> None:
    print(import_module("argcomplete").shellcode(["helen"], shell=arguments.shell))


def check(arguments: Namespace) -> None:
    file = config.find(arguments.config)
    if file is None:
        print(f"There is no {paths.default_config()}, so Helen watches this machine read-only.")
        return
    settings = config.read(file)
    for section, given in ((settings.alerts, settings.alerts.urls), (settings.wall, [settings.wall.token or ""])):
        if not any(map(secret.needs_systemd, given)):
            section.revealed()
    changeable = sum(bool(unit.allow) for unit in settings.units.values())
    print(
        f"{file} is valid: {count(len(settings.units), 'unit')}, {numeral(changeable) if changeable else 'none'} of"
        " them with `allow`."
    )
    for first, second in sound_alikes(settings.catalogue()):
        print(f"Warning: `{first}` and `{second}` sound alike, so she may mishear or have to ask. Rename one of them.")


def schema(_: Namespace) -> None:
    print(json.dumps(json_schema(), indent=1))


def capabilities(arguments: Namespace) -> None:
    setup = startup.load(arguments.config)
    abilities = offered(setup.catalogue, setup.settings.notes is not None)
    commands = [for_a_person(host, argv) for host, argv in reach(setup.catalogue)]
    if arguments.json:
        print(json.dumps({"capabilities": [asdict(ability) for ability in abilities], "commands": commands}))
    elif listing := command(Abilities(abilities), now()):
        print(listing.text, "\n# Every command that she can run:", *commands, sep="\n")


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
