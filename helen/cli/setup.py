"""The commands that set Helen up."""

import asyncio
import getpass
import os
import sys
from argparse import Namespace

from channels.wording import count
from helen import config, paths
from helen.errors import HelenError
from helen.owner import fences, first_configuration


def init(arguments: Namespace) -> None:
    file = config.find(arguments.config) or paths.default_config()
    exists = HelenError(f"{file} exists, and is left as it is. `helen init --print` shows what she finds now.")
    if os.path.lexists(file) and not arguments.print:
        raise exists
    hosts = first_configuration.hosts_from(arguments.host)
    units = asyncio.run(first_configuration.survey(hosts))
    text = first_configuration.text(hosts, units)
    if arguments.print:
        print(text, end="")
        return
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # It will soon hold the tokens of alert services.
        with open(file, "x", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            stream.write(text)
    except OSError as error:
        raise (
            exists if isinstance(error, FileExistsError) else HelenError(f"Cannot write {file}: {error.strerror}.")
        ) from error
    print(f"Wrote {file} with {count(len(units), 'unit')}, all read-only. Edit it, and then run `helen check`.")


def fence(arguments: Namespace) -> None:
    catalogue = config.load(config.find(arguments.config)).catalogue()
    if arguments.polkit:
        print(fences.polkit_rule(catalogue, arguments.user or getpass.getuser()), end="")
        return
    host = fences.find_host(catalogue, arguments.host)
    print(fences.forced_command(catalogue, host), end="")
    if not sys.stdout.isatty():
        print(f"The line for ~/.ssh/authorized_keys on {host.name}:\n{fences.authorized_key(host)}", file=sys.stderr)
