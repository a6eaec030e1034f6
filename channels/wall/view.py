"""Turns a scene into the plain data that a wall draws. Times stay numbers, so that a wall can count them up."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from channels import replies as r
from channels.advisory import advisory
from channels.command import command
from channels.phrases import COMPUTED
from channels.telemetry import Aged, Part, gauges, parts
from channels.text import one_line
from units.catalogue import Host
from units.condition import State
from units.reading import Basis, Reading
from units.vitals import Vitals

Item = dict[str, Any]
View = dict[str, Item]
TALK_SECONDS = 600.0
"""How long an exchange stays up."""
_TRAIL_POINTS = 90
_AT_REST = (State.STOPPED, State.STARTING, State.STOPPING)


@dataclass(frozen=True)
class Exchange:
    heard: str
    replies: tuple[r.Reply, ...] = ()


@dataclass(frozen=True)
class Scene:
    overview: r.Overview
    vitals: Mapping[Host, Reading[Vitals]] = field(default_factory=dict)
    hearing: str = "audio off"
    ailments: Sequence[r.Ailment] = ()
    silences: Sequence[r.Silence] = ()
    exchange: Reading[Exchange] | None = None
    pending: tuple[r.Proposal, float] | None = None
    """With the time at which it lapses."""
    on_screen: Reading[r.Reply] | None = None


class Viewer:
    def __init__(self) -> None:
        self._trails = defaultdict[str, deque[float | None]](lambda: deque(maxlen=_TRAIL_POINTS))
        self._tiles: dict[str, tuple[object, Item]] = {}

    def sample(self, scene: Scene, at: float) -> None:
        """Adds a point to each number's plot. A number that is missing leaves a gap."""
        numbers = dict(_numbers(scene, at))
        watched = {f"unit {status.unit.name}" for status in scene.overview.statuses}
        for key in {*self._trails, *numbers}:
            self._trails[key].append(numbers.get(key))
            if not any(point is not None for point in self._trails[key]):
                del self._trails[key]
        self._tiles = {key: tile for key, tile in self._tiles.items() if key in watched and key not in self._trails}

    def view(self, scene: Scene, at: float, logs: bool) -> View:
        overview, muted = scene.overview, {silence.subject for silence in scene.silences}
        hidden = {name for outage in overview.outages for name in outage.hides}
        view = {"verdict": _verdict(overview, at), "helen": _helen(scene, at, logs)}
        for host in dict.fromkeys((*scene.vitals, *(status.unit.host for status in overview.statuses))):
            outages = [outage for outage in overview.outages if outage.host == host]
            view[f"host {host.name}"] = self._host(host, scene.vitals.get(host), outages, at)
        for status in overview.statuses:
            key, unit = f"unit {status.unit.name}", status.unit
            marks = unit.name in hidden, not muted.isdisjoint((None, unit.name, unit.host.name))
            made_from = id(status.reading), status.reading.is_stale(at), marks, status.reading
            if key not in self._tiles or self._tiles[key][0] != made_from:
                self._tiles[key] = made_from, _tile(status, at, *marks) | {"trail": list(self._trails.get(key, ()))}
            view[key] = self._tiles[key][1]
        return view

    def _host(self, host: Host, reading: Reading[Vitals] | None, outages: Sequence[r.Outage], at: float) -> Item:
        shown = gauges(reading.value) if reading else {}
        return {
            "name": host.name,
            "outages": [_line(parts(outage, at)) for outage in outages],
            "gauges": [[name, text, list(self._trails.get(f"{name} {host.name}", ()))] for name, text in shown.items()],
            "age": _line([Aged(reading)] if reading and shown else []),
            "until": reading.taken + reading.lifetime if reading and shown else 0,
        }


def _numbers(scene: Scene, at: float) -> Iterator[tuple[str, float]]:
    for status in scene.overview.statuses:
        if (measure := status.reading.value.measure) and not status.reading.is_stale(at):
            yield f"unit {status.unit.name}", float(f"{measure.value:.4g}")
    for host, reading in scene.vitals.items():
        found = reading.value
        numbers = {"memory": found.memory_percent, "load": found.load, "temperature": found.celsius}
        for name, number in (numbers | {"disk": next((d.percent_full for d in found.disks), None)}).items():
            if number is not None and not reading.is_stale(at):
                yield f"{name} {host.name}", number


def _line(line: Sequence[Part]) -> list[str | Item]:
    return [one_line(part) if isinstance(part, str) else _age(part) for part in line if part]


def _age(age: Aged) -> Item:
    tail = f" · {COMPUTED}" if age.reading.basis is Basis.COMPUTED else ""
    return {"lead": one_line(age.lead), "taken": round(age.reading.taken, 2), "tail": tail}


def _tile(status: r.Status, at: float, hidden: bool, muted: bool) -> Item:
    state = status.state(at)
    is_bad = state.is_fault or state is State.MISSING
    return {
        "name": status.unit.name,
        "host": status.unit.host.name,
        "tone": "well" if state.is_well else "bad" if is_bad else "resting" if state in _AT_REST else "unknown",
        "rank": r.WORST_FIRST[state],
        "line": _line(parts(status, at)),
        "until": status.reading.taken + status.reading.lifetime,
        "hidden": hidden,
        "muted": muted,
    }


def _verdict(overview: r.Overview, at: float) -> Item:
    lifetimes = (status.reading.taken + status.reading.lifetime for status in overview.statuses if status.is_well(at))
    is_bad = bool(overview.outages) or any(status.state(at).is_fault for status in overview.statuses)
    return {
        "tone": "well" if overview.is_well(at) else "bad" if is_bad else "resting" if overview.statuses else "unknown",
        "line": _line(parts(overview, at)),
        "until": min(lifetimes, default=at + TALK_SECONDS),
    }


def _helen(scene: Scene, at: float, logs: bool) -> Item:
    item: Item = {
        "hearing": scene.hearing,
        "ailments": [_line(parts(ailment, at)) for ailment in scene.ailments],
        "silences": [[silence.subject or "all", silence.until] for silence in scene.silences],
    }
    if (exchange := scene.exchange) and exchange.age(at) < TALK_SECONDS:
        # The telemetry, since its ages count up and a sentence's would not.
        answers = [_answer(reply, at) for reply in exchange.value.replies[-2:]]
        item["exchange"] = {"heard": one_line(exchange.value.heard), "age": _line([Aged(exchange)]), "answers": answers}
    if scene.pending and (question := advisory(scene.pending[0], at)):
        item["pending"] = {"question": question.text, "until": scene.pending[1]}
    if (shown := scene.on_screen) and shown.age(at) < TALK_SECONDS and (text := command(shown.value, at, logs)):
        item["command"] = {"text": text.text, "age": _line([Aged(shown)])}
    return item


def _answer(reply: r.Reply, at: float) -> list[str | Item]:
    is_timeless = isinstance(reply, r.Standing | r.Which | r.Blocked | r.Abilities | r.ModelWords | r.GaveUp)
    words = advisory(reply, at) if is_timeless else None
    return _line([words.text] if words else parts(reply, at))
