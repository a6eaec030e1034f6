"""Every command that a catalogue lets Helen run."""

from collections.abc import Iterator

from units import probe, systemd, vitals
from units.action import Action
from units.catalogue import Catalogue, Host, Unit, Verb
from units.process import Argv


def reach(catalogue: Catalogue) -> list[tuple[Host, Argv]]:
    return [(host, argv) for host, argv in dict.fromkeys(_commands(catalogue)) if argv]


def changes(unit: Unit) -> Iterator[Argv]:
    if unit.allow - {Verb.STOP} and (recover := unit.kind.recover_argv()):
        yield recover
    yield from (Action(verb, unit).argv for verb in Verb if verb in unit.allow)


def _commands(catalogue: Catalogue) -> Iterator[tuple[Host, Argv | None]]:
    for host in (host for host in catalogue.hosts if host.runs_commands):
        yield from ((host, argv) for argv in (vitals.ARGV, vitals.PROCESSES_ARGV))
    for batch in (*probe.batches(catalogue), *([unit] for unit in catalogue)):
        yield batch[0].host, probe.read_argv(batch)
    for unit in catalogue:
        yield from (
            (unit.host, argv) for argv in (unit.kind.log_argv(), unit.kind.death_argv(), unit.kind.last_run_argv())
        )
        if isinstance(unit.kind, systemd.Systemd):
            yield unit.host, systemd.everything_argv(unit.kind.scope)
    for unit in catalogue:
        yield from ((unit.host, argv) for argv in changes(unit))
