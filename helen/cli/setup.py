"""The commands that set Helen up."""

import asyncio
import os
import shutil
import sys
import textwrap
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from channels.wording import count
from helen import config, paths
from helen.errors import ConfigError, HelenError
from helen.owner import fences, first_configuration
from helen.owner import install as service
from units.catalogue import HERE
from units.systemd import Scope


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
    if file.parent == Path("/etc/helen") and os.geteuid() == 0:
        with suppress(LookupError):  # the system service must be able to read it
            shutil.chown(file, group=paths.SYSTEM_USER)
            file.chmod(0o640)
    print(f"Wrote {file} with {count(len(units), 'unit')}, all read-only. Edit it, and then run `helen check`.")


def install(arguments: Namespace) -> None:
    scope: Scope = "system" if arguments.system else "user"
    named = arguments.config or (Path(os.environ["HELEN_CONFIG"]) if os.environ.get("HELEN_CONFIG") else None)
    if not arguments.undo:
        config.load(named if arguments.system else config.find(named))
    steps = list(service.removing(scope) if arguments.undo else service.installing(scope, named))
    obstacle = service.obstacle(scope, named, arguments.undo)
    if arguments.dry_run:
        for step in steps:
            print(f"{step.shown}\n{textwrap.indent(step.detail, '    ')}".rstrip())
        print("That is what would be done. Nothing was changed.", *filter(None, [obstacle]))
        return
    if obstacle:
        raise HelenError(obstacle)
    for step in steps:
        print(step.shown, flush=True)
        step.do()
    print(service.afterwards(scope, arguments.undo))


def fence(arguments: Namespace) -> None:
    catalogue = config.load(config.find(arguments.config)).catalogue()
    host = fences.find_host(catalogue, arguments.host) if arguments.host else HERE
    if arguments.polkit:
        print(fences.polkit_rule(catalogue, host, arguments.user), end="")
        return
    if host == HERE:
        raise ConfigError("Name a host, or use `helen fence --polkit` for this machine's system units.")
    print(fences.forced_command(catalogue, host), end="")
    if not sys.stdout.isatty():
        print(f"The line for ~/.ssh/authorized_keys on {host.name}:\n{fences.authorized_key(host)}", file=sys.stderr)
