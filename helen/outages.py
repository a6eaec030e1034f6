"""Tells one fault of a host from many faults of its units."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from channels.replies import Outage, Status
from units import fence, runner
from units.catalogue import Catalogue, Host
from units.condition import Condition, State
from units.reading import Reading, now
from units.ssh import FENCED_OUT

SILENCE_SECONDS = 3.0
_LEAST_UNREAD = 3


class Outages:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._unanswered: dict[Host, float] = {}

    def asking(self, host: Host) -> None:
        """Of a command that any living host answers at once."""
        if host.ssh and not self._is_owed(host):
            self._unanswered[host] = now()

    def is_silent_since(self, host: Host, moment: float) -> bool:
        return host.ssh is not None and (runner.connection(host).seen or 0) < moment

    def unreachable(self, host: Host) -> Reading[Condition] | None:
        if host.ssh is None:
            return None
        if failure := runner.connection(host).failure:
            return Reading(Condition(State.UNKNOWN, failure.value.trouble, output=failure.value.stderr), failure.taken)
        if self._is_owed(host) and now() - self._unanswered[host] > SILENCE_SECONDS:
            return Reading(Condition(State.UNKNOWN, "it does not answer"), now())
        return None

    def among(self, statuses: Sequence[Status]) -> Iterator[Outage]:
        at, unwell = now(), defaultdict[Host, list[Status]](list)
        for status in statuses:
            if not status.is_well(at):
                unwell[status.unit.host].append(status)
        for host in self._catalogue.hosts:
            link = runner.connection(host) if host.ssh else None
            if link and (trouble := self.unreachable(host)):
                yield Outage(host, "unreachable", trouble, _names(unwell[host]), _moment(link.seen))
                continue
            unknown = defaultdict[str, list[Status]](list)
            for status in unwell[host]:
                if status.reading.value.state is State.UNKNOWN:
                    unknown[status.reading.value.cause].append(status)
            fenced_out = unknown.pop(FENCED_OUT, [])
            if link and link.seen and link.fence and link.fence != self._digests.get(host):
                yield Outage(host, "fence", Reading(Condition(State.UNKNOWN), link.seen), _names(fenced_out))
            for alike in unknown.values():
                if len(alike) >= _LEAST_UNREAD:
                    yield Outage(host, "unread", alike[0].reading, _names(alike))

    @cached_property
    def _digests(self) -> dict[Host, str]:
        return {host: fence.digest(lines) for host, lines in fence.allowed(self._catalogue).items()}

    def _is_owed(self, host: Host) -> bool:
        return host in self._unanswered and self.is_silent_since(host, self._unanswered[host])


def _names(statuses: Sequence[Status]) -> frozenset[str]:
    return frozenset(status.unit.name for status in statuses)


def _moment(when: float | None) -> Reading[None] | None:
    return None if when is None else Reading(None, when)
