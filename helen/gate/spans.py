"""Lengths of time and past periods, as people say them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from channels.wording import count
from helen.gate.words import Words, key

_SECONDS = {"second": 1, "sec": 1, "s": 1, "minute": 60, "min": 60, "m": 60, "hour": 3600, "hr": 3600, "h": 3600}
_SECONDS |= {"day": 86_400, "d": 86_400, "week": 604_800, "month": 2_592_000, "year": 31_536_000}
_AMOUNTS = {"": 1, "a": 1, "an": 1, "another": 1, "half an": 0.5, "a half": 0.5, "half a": 0.5, "a quarter of an": 0.25}
_AMOUNTS |= {"a couple of": 2, "a couple": 2, "couple of": 2, "a few": 3, "few": 3}
_SPAN = re.compile(rf"(.*?)(?:^| |(?<=\d))({'|'.join(_SECONDS)})s?( and a half)?")
_LONGEST_WORDS = 6


@dataclass(frozen=True)
class Period:
    label: str
    seconds: float
    before: Literal["now", "midnight"] = "now"


DAY, WEEK = Period("in the last 24 hours", 86_400), Period("in the last seven days", 604_800)
TODAY = Period("today", 0, "midnight")
_NAMED = {
    Period("since yesterday evening", 4 * 3600, "midnight"): "overnight, over night, last night, since last night,"
    " tonight, in the night, during the night, while i was (asleep|sleeping), while i slept",
    TODAY: "today, so far today, this (morning|afternoon|evening), since this morning",
    Period("since the start of yesterday", 86_400, "midnight"): "yesterday, since yesterday",
    WEEK: "this week, (since )?last week, this weekend, over the weekend, lately, recently",
    Period("in the last 31 days", 31 * 86_400): "this month",
    DAY: "while i was (away|out|gone)",
}
_PERIODS = {re.compile(text.replace(", ", "|")): period for period, text in _NAMED.items()}


def _seconds(text: str) -> float | None:
    if not (parts := _SPAN.fullmatch(text)):
        return None
    amount = parts[1].removesuffix(" and a half").removesuffix(" more")
    # "1.5" has lost its point, and must not be read as 15.
    digits = key(amount.split()) if not re.search(r"\d \w|\w \d", amount) else ""
    number = _AMOUNTS.get(amount) or (int(digits) if re.fullmatch(r"[0-9]{1,4}", digits) else 0)
    return (number + 0.5 * ("and a half" in text)) * _SECONDS[parts[2]] if number else None


def _stretches(sentence: Words, start: int) -> Iterator[tuple[int, str]]:
    ends = range(start + 1, min(start + _LONGEST_WORDS, len(sentence)) + 1)
    return ((end, " ".join(sentence[start:end])) for end in ends)


def durations(sentence: Words, start: int) -> Iterator[tuple[int, float]]:
    return ((end, seconds) for end, text in _stretches(sentence, start) if (seconds := _seconds(text)))


def periods(sentence: Words, start: int) -> Iterator[tuple[int, Period]]:
    for end, text in _stretches(sentence, start):
        yield from ((end, period) for pattern, period in _PERIODS.items() if pattern.fullmatch(text))
        if (last := re.fullmatch(r"(?:in|over|during) the (?:last|past) (.*)", text)) and (span := _seconds(last[1])):
            size, name = next(
                (n, u)
                for n, u in ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
                if not span % n or n == 1
            )
            yield end, Period(f"in the last {count(int(span // size), name).removeprefix('one ')}", span)
