"""The commands that read the configuration."""

import json
from argparse import Namespace
from dataclasses import asdict
from importlib import import_module, metadata

from channels.command import command
from channels.replies import Abilities
from channels.wording import count, numeral
from helen import config, paths, startup
from helen.config import secret
from helen.config.schema import json_schema
from helen.handlers import offered
from helen.owner.names import sound_alikes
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
