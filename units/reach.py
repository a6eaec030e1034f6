"""Every command that a catalogue lets Helen run."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

from units import probe, systemd, vitals
from units.action import Action
from units.catalogue import Catalogue, Host, Unit, Verb
from units.process import Argv


def reach(catalogue: Catalogue) -> list[tuple[Host, Argv]]:
    return [(host, argv) for host, argv in dict.fromkeys(_commands(catalogue)) if argv]


def _changes(unit: Unit) -> Iterator[Argv]:
    if unit.allow - {Verb.STOP} and (recover := unit.kind.recover_argv()):
        yield recover
    yield from (Action(verb, unit).argv for verb in Verb if verb in unit.allow)


def polkit_grants(catalogue: Catalogue, host: Host) -> dict[str, list[str]]:
    """The verbs for each of a host's system units, as polkit is told them."""
    grants = defaultdict[str, set[str]](set)
    for unit in catalogue:
        if unit.host == host and isinstance(unit.kind, systemd.Systemd) and unit.kind.scope == "system":
            for argv in _changes(unit):
                grants[unit.kind.name].add(next(word for word in argv[1:] if not word.startswith("-")))
    return {name: sorted(grants[name]) for name in sorted(grants)}


def polkit_version(grants: dict[str, list[str]]) -> str:
    return f"helen-rule-{hashlib.sha256(repr(grants).encode()).hexdigest()[:16]}.service"


def polkit_probe(catalogue: Catalogue, host: Host) -> Argv | None:
    """Only root may ask polkit outright. So the rule lets her reload a made-up unit, named for its version."""
    grants = polkit_grants(catalogue, host)
    return systemd.systemctl("system", "--no-ask-password", "reload", polkit_version(grants)) if grants else None


def _commands(catalogue: Catalogue) -> Iterator[tuple[Host, Argv | None]]:
    for host in (host for host in catalogue.hosts if host.runs_commands):
        yield from ((host, argv) for argv in (vitals.ARGV, vitals.PROCESSES_ARGV, polkit_probe(catalogue, host)))
    for batch in (*probe.batches(catalogue), *([unit] for unit in catalogue)):
        yield batch[0].host, probe.read_argv(batch)
    for unit in catalogue:
        yield from (
            (unit.host, argv) for argv in (unit.kind.log_argv(), unit.kind.death_argv(), unit.kind.last_run_argv())
        )
        yield from ((unit.host, argv) for argv in unit.kind.right_argvs(unit.allow))
        if isinstance(unit.kind, systemd.Systemd):
            yield unit.host, systemd.everything_argv(unit.kind.scope)
    for unit in catalogue:
        yield from ((unit.host, argv) for argv in _changes(unit))
