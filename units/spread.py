"""What else an action would touch: by systemd's dependencies, under another name, or through a container engine."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from units import runner, systemd
from units.action import Action
from units.catalogue import HERE, Catalogue, Unit, Verb
from units.condition import Condition, Links, State
from units.container import Container, holds_helen, lends_network
from units.probe import NONSENSE
from units.systemd import Systemd

# Every service has these, so they alone are no reason to read the whole graph.
_ALWAYS_THERE = re.compile(r".*\.(slice|mount|device|socket)|(sysinit|basic|network|network-online|shutdown)\.target")
_AT_REST = (State.STOPPED, State.IDLE, State.FINISHED, State.FAILED, State.MISSING)
_Step = tuple[Verb, Condition]


@dataclass(frozen=True)
class Touch:
    verb: Verb
    name: str
    """The configured name, or else systemd's, which is outside text."""
    unit: Unit | None = None
    cut_off: bool = False
    """It runs on with no network, and only `verb` would mend that."""

    @property
    def effect(self) -> str:
        return "disconnect" if self.cut_off else self.verb


@dataclass(frozen=True)
class Spread:
    touches: tuple[Touch, ...] = ()
    forbidden: tuple[Touch, ...] = ()
    """Configured units that do not allow it, and power units."""
    reaches_helen: bool = False


async def spread(
    action: Action, own: Condition, catalogue: Catalogue, last: Callable[[Unit], Condition]
) -> Spread | None:
    """None if the dependencies could not be read."""
    unit, kind = action.unit, action.unit.kind
    graph: Mapping[str, Condition] | None = {}
    if isinstance(kind, Systemd) and _leads_anywhere(action.verb, own, catalogue):
        beside = (last(other) for other in catalogue if (other.host, other.kind.batch) == (unit.host, kind.batch))
        graph = await _graph(unit, kind, beside)
    if graph is None:
        return None

    steps = list(_steps(action.verb, own, graph))
    touches, forbidden = dict[Touch, None](), dict[Touch, None]()
    for verb, node in steps:
        others = [other for other in catalogue if other != unit and _is_part(other, last(other), unit, node, own, verb)]
        for other in others:
            touch = Touch(verb, other.name, other)
            if not other.allow & ({Verb.START, Verb.RUN} if verb in (Verb.START, Verb.RUN) else {verb}):
                forbidden[touch] = None
            if node is not own or type(other.kind) is not type(kind):
                touches[touch] = None
        names = node.links.names if node.links else ()
        if any(map(systemd.POWER.fullmatch, names)) and verb is not Verb.STOP:
            forbidden[Touch(verb, names[0])] = None
        elif node is not own and not others and verb is not Verb.START and not names[0].endswith(".target"):
            touches[Touch(verb, names[0])] = None
    for other in _cut_off(action, own, catalogue, last):
        touch = Touch(Verb.RESTART, other.name, other, cut_off=True)
        touches[touch] = None
        if Verb.RESTART not in other.allow:
            forbidden[touch] = None
    reaches_helen = any(verb in (Verb.RESTART, Verb.STOP) and _is_helen(unit, node) for verb, node in steps)
    return Spread(tuple(touches), tuple(forbidden), reaches_helen)


def _cut_off(action: Action, own: Condition, catalogue: Catalogue, last: Callable[[Unit], Condition]) -> Iterator[Unit]:
    """A container's network ends with its run, and those that had joined it do not find the next one."""
    unit, kind = action.unit, action.unit.kind
    if isinstance(kind, Container) and action.verb in (Verb.RESTART, Verb.STOP) and own.state not in _AT_REST:
        for other in (other for other in catalogue if (other.host, other.kind.batch) == (unit.host, kind.batch)):
            if last(other).state not in _AT_REST and lends_network(kind, own, last(other)):
                yield other


def _leads_anywhere(verb: Verb, own: Condition, catalogue: Catalogue) -> bool:
    if (links := own.links) is None:
        return False
    configured = {unit.kind.name for unit in catalogue if isinstance(unit.kind, Systemd)}
    pulled = (*links.sequels, *links.perils, *(() if verb is Verb.STOP else (*links.conflicts, *links.needs)))
    return bool(verb in (Verb.RESTART, Verb.STOP) and (links.followers or links.stops)) or any(
        name in configured or not _ALWAYS_THERE.fullmatch(name) for name in pulled
    )


async def _graph(unit: Unit, kind: Systemd, configured: Iterable[Condition]) -> dict[str, Condition] | None:
    """systemd lists only what it has loaded, and it unloads a unit at rest, so the configured ones are added."""
    ran = await runner.run(unit.host, systemd.everything_argv(kind.scope))
    try:
        nodes = [systemd.condition(shown) for shown in systemd.blocks(ran.stdout)]
    except NONSENSE:
        return None
    if ran.status != 0 or not nodes:
        return None
    return {name: node for node in (*configured, *nodes) if node.links for name in node.links.names}


def _steps(verb: Verb, own: Condition, graph: Mapping[str, Condition]) -> Iterator[_Step]:
    """Each unit that would change, the action's own first."""
    waiting, seen = [(verb, own)], set(own.links.names if own.links else ())
    while waiting:
        verb, node = waiting.pop(0)
        at_rest = node.state in _AT_REST
        if node is own or at_rest == (verb is Verb.START):
            yield verb, node
        elif verb is not Verb.STOP:  # only a stop passes through a unit that it leaves as it was
            continue
        for following, name in _edges(verb, node):
            if not seen & {name, f"{following} {name}"}:
                seen.add(f"{following} {name}")
                waiting.append((following, graph.get(name) or Condition(State.STOPPED, links=Links((name,)))))


def _edges(verb: Verb, node: Condition) -> Iterator[tuple[Verb, str]]:
    if (links := node.links) is None:
        return
    if verb in (Verb.RESTART, Verb.STOP):
        yield from ((verb, name) for name in sorted(links.followers))
        yield from ((Verb.STOP, name) for name in sorted(links.stops))
    if verb is not Verb.STOP:
        yield from ((Verb.STOP, name) for name in sorted(links.conflicts) if name != "shutdown.target")
        yield from ((Verb.START, name) for name in sorted(links.needs))
    if verb is not Verb.STOP or node.state not in _AT_REST:
        ends = verb is Verb.RUN or node.state is not State.STOPPED
        yield from ((Verb.START, name) for name in sorted((*links.perils, *links.sequels * ends)))


def _is_part(other: Unit, last: Condition, acted_on: Unit, node: Condition, own: Condition, verb: Verb) -> bool:
    """Whether `other` is this node, or lives inside it."""
    kind, here, names = other.kind, other.host == acted_on.host, node.links.names if node.links else ()
    if isinstance(kind, Systemd) and isinstance(acted_on.kind, Systemd):
        # An invocation's id is the same even where one machine is configured as two hosts.
        same_run = bool(node.invocation) and node.invocation == last.invocation
        return same_run or (here and kind.scope == acted_on.kind.scope and kind.name in names)
    if here and isinstance(kind, Container) and kind.engine == "docker" and "docker.service" in names:
        return verb in (Verb.RESTART, Verb.STOP) and last.state not in _AT_REST
    return here and node is own and kind == acted_on.kind


def _is_helen(unit: Unit, node: Condition) -> bool:
    if node.links is None:
        return isinstance(unit.kind, Container) and holds_helen(node)
    groups = (line.split(":", 2)[2] for line in Path("/proc/self/cgroup").read_text().splitlines())
    inside = (
        unit.host == HERE and node.links.cgroup and any(f"{g}/".startswith(f"{node.links.cgroup}/") for g in groups)
    )
    return bool(inside) or (bool(node.invocation) and node.invocation == os.environ.get("INVOCATION_ID"))
