"""Limits that hold on the far side, whatever Helen does: a forced command for sshd, and a rule for polkit."""

import hashlib
import json
import re
import shlex
from collections import defaultdict

from units.catalogue import Catalogue, Host
from units.reach import polkit_grants, polkit_version, reach
from units.ssh import FENCE_MARK

SCRIPT_PATH = ".ssh/helen-fence"


def allowed(catalogue: Catalogue) -> dict[Host, list[str]]:
    lines = defaultdict(list)
    for host, argv in reach(catalogue):
        lines[host].append(shlex.join(argv))
    return lines


def digest(lines: list[str]) -> str:
    return hashlib.sha256("\0".join(sorted(lines)).encode()).hexdigest()[:16]


def authorized_key(public_key: str) -> str:
    # An empty script would exit 0, which a `command:` unit's status means as "running".
    return f'restrict,command="test -s ~/{SCRIPT_PATH} && exec sh ~/{SCRIPT_PATH}; exit 126" {public_key}'


def script(lines: list[str]) -> str:
    """What was asked for only picks a line of the script, and is never run itself."""
    mark = f"{FENCE_MARK} {digest(lines)}"
    cases = "".join(f"{shlex.quote(line)})\n  set -- {line};;\n" for line in lines)
    return (
        f'case "$SSH_ORIGINAL_COMMAND" in\n{cases}*)\n  echo {mark} refuses >&2; exit 126;;\nesac\n'
        f'echo {mark} allows >&2\nexec "$@"\n'
    )


def polkit_rule(template: str, catalogue: Catalogue, host: Host, user: str) -> str:
    grants = polkit_grants(catalogue, host)
    rows = "".join(f"\n    {json.dumps(name)}: {json.dumps(verbs)}," for name, verbs in grants.items())
    filled = {"USER": json.dumps(user), "GRANTS": f"{{{rows}\n  }}", "VERSION": json.dumps(polkit_version(grants))}
    return re.sub("@(USER|GRANTS|VERSION)@", lambda found: filled[found[1]], template)
