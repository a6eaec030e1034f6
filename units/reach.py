"""Every command that a catalogue lets Helen run."""

from collections.abc import Iterator

from units import disk, probe
from units.action import Action
from units.catalogue import Catalogue, Host, Verb
from units.process import Argv


def reach(catalogue: Catalogue) -> list[tuple[Host, Argv]]:
    return list(dict.fromkeys(_commands(catalogue)))


def _commands(catalogue: Catalogue) -> Iterator[tuple[Host, Argv]]:
    yield from ((host, disk.ARGV) for host in catalogue.hosts)
    for batch in (*probe.batches(catalogue), *([unit] for unit in catalogue)):
        yield batch[0].host, batch[0].kind.read_argv([unit.kind for unit in batch])
    for unit in catalogue:
        if unit.allow - {Verb.STOP} and (recover := unit.kind.recover_argv()):
            yield unit.host, recover
        yield from ((unit.host, Action(verb, unit).argv) for verb in Verb if verb in unit.allow)
