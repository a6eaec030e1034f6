"""The commands that only read files."""

import json
from argparse import Namespace
from contextlib import closing
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import import_module, metadata

from channels.command import command
from channels.replies import Abilities
from channels.wording import count
from helen import config, paths, startup
from helen.handlers import offered
from helen.owner.names import sound_alikes
from helen.record import Record
from units.reach import reach
from units.reading import now
from units.runner import for_a_person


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
    changeable = sum(bool(unit.allow) for unit in settings.units.values())
    print(f"{file} is valid: {count(len(settings.units), 'unit')}, {changeable} of them with `allow`.")
    for first, second in sound_alikes(settings.catalogue()):
        print(f"Warning: `{first}` and `{second}` sound alike, so she may mishear or have to ask. Rename one of them.")


def capabilities(arguments: Namespace) -> None:
    setup = startup.load(arguments.config)
    abilities = offered(setup.catalogue, setup.settings.notes is not None)
    commands = [for_a_person(host, argv) for host, argv in reach(setup.catalogue)]
    if arguments.json:
        print(json.dumps({"capabilities": [asdict(ability) for ability in abilities], "commands": commands}))
    elif listing := command(Abilities(abilities), now()):
        print(listing.text, "\n# Every command that she can run:", *commands, sep="\n")


def refusals(arguments: Namespace) -> None:
    with closing(Record(paths.state_file(), only_reading=True)) as record:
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
