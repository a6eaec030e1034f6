"""Numbers, ages and lists in words. Shared by the renderers."""

import re
from collections.abc import Sequence

from channels.phrases import COMPUTED
from units.condition import Measure
from units.reading import Basis, Reading

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPANS = ((86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second"))


def count(number: int, noun: str) -> str:
    return f"{numeral(number)} {noun}{'' if number == 1 else 's'}"


def numeral(number: int) -> str:
    return _SMALL[number] if number < len(_SMALL) else str(number)


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def capital(text: str) -> str:
    """A name with a capital of its own, such as qBittorrent, keeps its spelling."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def _span(seconds: float) -> tuple[int, str]:
    # Two of a span before it is used, or 119 seconds would pass for one minute.
    size, name = next(((size, name) for size, name in _SPANS if seconds >= 2 * size), _SPANS[-1])
    return round(seconds / size), name


def duration(seconds: float) -> str:
    return count(*_span(seconds))


def ago(reading: Reading[object], at: float) -> str:
    age = reading.age(at)
    return ("just now" if age < 1 else f"{duration(age)} ago") + _basis(reading, ", ")


def terse_span(seconds: float) -> str:
    number, name = _span(seconds)
    return f"{number}{name[0]}"


def terse_age(reading: Reading[object], at: float) -> str:
    return f"{terse_span(reading.age(at))} ago{_basis(reading, ' · ')}"


def _basis(reading: Reading[object], separator: str) -> str:
    if not isinstance(reading, Reading):
        raise TypeError("only a Reading has an age")
    return separator + COMPUTED if reading.basis is Basis.COMPUTED else ""


def size(byte_count: int) -> str:
    """In powers of 1,024, to agree with `df -h`."""
    value, names = byte_count / 2**20, ["megabyte", "gigabyte", "terabyte"]
    while value >= 1024 and len(names) > 1:
        value, names = value / 1024, names[1:]
    number = f"{round(value, 1 if value < 10 else None):g}"
    return f"{number} {names[0]}{'' if number == '1' else 's'}"


def terse_size(byte_count: int) -> str:
    number, name = size(byte_count).split()
    return number + name[0].upper()


def quantity(measure: Measure) -> str:
    value, unit = measure.value, measure.unit
    if unit == "bytes" and value >= 2**20:
        return size(round(value))
    if unit == "seconds" and value >= 120:
        return duration(value)
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{float(f'{value:.3g}'):.9f}".rstrip("0").rstrip(".")
    return f"{number}{'' if unit.startswith(('%', '°')) else ' '}{unit}".strip()


def sayable(outside: str, words: int = 3) -> str:
    """A path or a program's name, as a few plain words."""
    return " ".join(re.findall(r"[^\W_]{1,24}", outside)[:words])


def split_at(text: str, words: int) -> tuple[str, str]:
    """The start of the text, two sentences and `words` words at most, and the rest. Cuts at a full stop if it can."""
    every = text.split()
    stops = [index + 1 for index, word in enumerate(every[:words]) if word[-1] in ".!?" or index + 1 == len(every)]
    cut = stops[:2][-1] if stops else max(words, 0)
    return " ".join(every[:cut]), " ".join(every[cut:])
