"""The fences as files for the owner to install, each with its own instructions."""

import getpass
import shlex
from pathlib import Path

from channels.text import one_line
from helen import paths
from helen.config.section import suggestion
from helen.errors import ConfigError
from helen.gate.words import spoken_key
from units import fence
from units.catalogue import Catalogue, Host

_HEAD = """\
#!/bin/sh
# Helen's fence for {name}: the only commands that her key can run there. Make it again when its units change.
#
# 1. Save this on {name} as ~/{path}, with a key of your own:
#      helen fence {quoted} | ssh {destination} 'cat > {path}'
# 2. Put this line in ~/.ssh/authorized_keys there, in place of any other line for that key:
#
# {line}
#
"""
_NO_KEY = """\
# Give her a key of her own, so that the fence does not lock you out too, and then run this again:
#      ssh-keygen -t ed25519 -N '' -f ~/.ssh/helen       and under this host:   key: ~/.ssh/helen
#
"""


def find_host(catalogue: Catalogue, name: str) -> Host:
    remote = {spoken_key(host.name): host for host in catalogue.hosts if host.ssh}
    if spoken_key(name) not in remote:
        fix = suggestion(name, [host.name for host in remote.values()], "For this machine, use `helen fence --polkit`.")
        raise ConfigError(one_line(f"`{name}` is not a host with `ssh:` in the configuration. {fix}"))
    return remote[spoken_key(name)]


def authorized_key(host: Host) -> str:
    if host.key is None:
        return fence.authorized_key("ssh-ed25519 HER_PUBLIC_KEY")
    try:
        return fence.authorized_key(one_line(Path(f"{host.key}.pub").read_text(errors="replace")))
    except OSError as error:
        raise ConfigError(f"{host.key}.pub: cannot be read: {error.strerror}. Make the key with ssh-keygen.") from error


def forced_command(catalogue: Catalogue, host: Host) -> str:
    names = {"name": host.name, "quoted": shlex.quote(host.name), "destination": host.ssh, "path": fence.SCRIPT_PATH}
    head = _HEAD.format(**names, line=authorized_key(host)) + ("" if host.key else _NO_KEY)
    return head + fence.script(fence.allowed(catalogue)[host])


def _daemons_user() -> str:
    return paths.SYSTEM_USER if paths.is_the_system_service() else getpass.getuser()


def polkit_rule(catalogue: Catalogue, host: Host, user: str | None) -> str:
    if host.ssh and not user and "@" not in host.ssh:
        raise ConfigError(f"Add --user NAME, for the user that she logs in to {host.name} as.")
    user = user or (host.ssh.removeprefix("ssh://").rpartition("@")[0] if host.ssh else _daemons_user())
    return fence.polkit_rule(Path(__file__).with_name("50-helen.rules").read_text(), catalogue, host, user)
