"""Whether each allowed action would be let through, found without doing it."""

import shlex
import shutil

from channels.wording import listed
from helen.owner.doctor import Result
from units import runner
from units.catalogue import HERE, Catalogue, Unit
from units.command import Commands
from units.kubernetes import Workload, is_granted
from units.reach import polkit_probe
from units.systemd import Systemd

_RULE = "/etc/polkit-1/rules.d/50-helen.rules"
_NO_SUCH_UNIT = 5


async def check(catalogue: Catalogue, unit: Unit) -> Result:
    part, kind, host = f"{listed(sorted(unit.allow))} {unit.name}", unit.kind, unit.host
    if isinstance(kind, Commands):
        if host != HERE:
            return Result(part, "unsure", "only running it would tell", "Try it once, when that does no harm.")
        if absent := [argv[0] for verb, argv in kind.changes if verb in unit.allow and not shutil.which(argv[0])]:
            return Result(part, "FAIL", f"{absent[0]} cannot be run", "Give its full path, and make it executable.")
        return Result(part, "ok", "its program is there")
    if isinstance(kind, Workload):
        if all([is_granted(await runner.run(host, argv)) for argv in kind.right_argvs(unit.allow)]):
            return Result(part, "ok", "the cluster permits it")
        return Result(part, "FAIL", "the cluster does not permit it", "Give her user a role that can patch it.")
    if isinstance(kind, Systemd) and kind.scope == "system" and (probe := polkit_probe(catalogue, host)):
        if (await runner.run(host, probe)).status == _NO_SUCH_UNIT:
            return Result(part, "ok", "polkit permits it")
        make = shlex.join(("helen", "fence", "--polkit", *([host.name] if host.ssh else ())))
        fix = f"Save `{make}` on {host.name} as {_RULE}." if host.ssh else f"{make} | sudo tee {_RULE}"
        return Result(part, "FAIL", "polkit has no rule for this configuration", fix)
    return Result(part, "ok", "needs no more right than reading it does")
