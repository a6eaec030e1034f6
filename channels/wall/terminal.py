"""The wall as lines of text, each with its tone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from channels.wording import terse_span

Item = dict[str, Any]
Line = tuple[str, str]
_COMMAND_LINES = 12


def lines(view: dict[str, Item], at: float, lost_seconds: float | None = None) -> list[Line]:
    lost = lost_seconds is not None
    if lost_seconds is not None:
        head = [("bad", f"NO CONTACT with Helen for {terse_span(lost_seconds)}")]
    else:
        tone, verdict = _judged(view["verdict"], at, 0)
        head = [(tone, f"{verdict} · {view['helen']['hearing']}"), *_notices(view["helen"], at)]
    return [*head, *_hosts(view, at, lost), *(() if lost else _talk(view["helen"], at))]


def _text(line: Sequence[str | Item], at: float) -> str:
    return " · ".join(
        part
        if isinstance(part, str)
        else f"{part['lead']} {terse_span(max(at - part['taken'], 0))} ago{part['tail']}".strip()
        for part in line
    )


def _judged(item: Item, at: float, names: int, lost: bool = False) -> Line:
    if lost or at > item["until"]:
        ages = [part for part in item["line"] if not isinstance(part, str)][-1:]
        return "unknown", _text([*item["line"][:names], "UNKNOWN", "stale", *ages], at)
    return item["tone"], _text(item["line"], at)


def _notices(helen: Item, at: float) -> Iterator[Line]:
    yield from (("bad", _text(ailment, at)) for ailment in helen["ailments"])
    for subject, until in helen["silences"]:
        yield "resting", f"MUTED · {subject} · {terse_span(max(until - at, 0))} left"


def _hosts(view: dict[str, Item], at: float, lost: bool) -> Iterator[Line]:
    tiles = defaultdict[str, list[Item]](list)
    for tile in sorted((item for key, item in view.items() if key.startswith("unit ")), key=lambda tile: tile["rank"]):
        tiles[tile["host"]].append(tile)
    hosts = [item for key, item in view.items() if key.startswith("host ")]
    for host in sorted(
        hosts, key=lambda h: -1 if h["outages"] else min((t["rank"] for t in tiles[h["name"]]), default=99)
    ):
        gauges = [f"{name} {value}" for name, value, _ in host["gauges"]] if at <= host["until"] and not lost else []
        yield "", _text([host["name"], *gauges, *(host["age"] if gauges else ())], at)
        yield from (("bad", f"  {_text(outage, at)}") for outage in host["outages"])
        for tile in (tile for tile in tiles[host["name"]] if not tile["hidden"]):
            tone, text = _judged(tile, at, 1, lost)
            yield tone, f"  {text}"


def _talk(helen: Item, at: float) -> Iterator[Line]:
    if helen.keys() & {"exchange", "pending", "command"}:
        yield "talk", ""
    if exchange := helen.get("exchange"):
        yield (
            "talk",
            _text([f'"{exchange["heard"]}"' if exchange["heard"] else "", *exchange["age"]], at).removeprefix(" · "),
        )
        yield from (("talk", f"  {_text(answer, at)}") for answer in exchange["answers"])
    if (pending := helen.get("pending")) and pending["until"] > at:
        yield "talk", f"CONFIRM? · {pending['question']} · {pending['until'] - at:.0f}s left"
    if shown := helen.get("command"):
        yield from (
            ("talk", line)
            for line in (f"# shown {_text(shown['age'], at)}", *shown["text"].splitlines()[-_COMMAND_LINES:])
        )
