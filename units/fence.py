"""Limits that hold on the far side, whatever Helen does: a forced command for sshd, and a rule for polkit."""

import hashlib
import json
import shlex
from collections import defaultdict

from units.catalogue import HERE, Catalogue, Host
from units.reach import changes, reach
from units.ssh import FENCE_MARK
from units.systemd import Systemd

SCRIPT_PATH = ".ssh/helen-fence"


def allowed(catalogue: Catalogue) -> dict[Host, list[str]]:
    lines = defaultdict(list)
    for host, argv in reach(catalogue):
        lines[host].append(shlex.join(argv))
    return lines


def digest(lines: list[str]) -> str:
    return hashlib.sha256("\0".join(sorted(lines)).encode()).hexdigest()[:16]


def authorized_key(public_key: str) -> str:
    return f'restrict,command="exec sh ~/{SCRIPT_PATH}" {public_key}'


def script(lines: list[str]) -> str:
    """What was asked for only picks a line of the script, and is never run itself."""
    mark = f"{FENCE_MARK} {digest(lines)}"
    cases = "".join(f"{shlex.quote(line)})\n  set -- {line};;\n" for line in lines)
    return (
        f'case "$SSH_ORIGINAL_COMMAND" in\n{cases}*)\n  echo {mark} refuses >&2; exit 126;;\nesac\n'
        f'echo {mark} allows >&2\nexec "$@"\n'
    )


def polkit_grants(catalogue: Catalogue) -> dict[str, list[str]]:
    """The verbs for each local system unit, as polkit is told them."""
    grants = defaultdict[str, set[str]](set)
    for unit in catalogue:
        if unit.host == HERE and isinstance(unit.kind, Systemd) and unit.kind.scope == "system":
            for argv in changes(unit):
                grants[unit.kind.name].add(next(word for word in argv[1:] if not word.startswith("-")))
    return {name: sorted(verbs) for name, verbs in grants.items()}


def polkit_rule(template: str, catalogue: Catalogue, user: str) -> str:
    rows = "".join(f"\n    {json.dumps(n)}: {json.dumps(verbs)}," for n, verbs in polkit_grants(catalogue).items())
    return template.replace("@USER@", json.dumps(user)).replace("@GRANTS@", f"{{{rows}\n  }}")
