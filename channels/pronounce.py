"""Rewrites text as a person would say it. Left alone, Piper reads 7:00 as "seven zero zero" and MiB as "my bee"."""

import re

from channels import lexicon

_UNITS = {
    **{
        f"{p}{b}": f"{name}byte"
        for p, name in zip("KMGT", ("kilo", "mega", "giga", "tera"), strict=True)
        for b in ("B", "iB")
    },
    "kB": "kilobyte",
    "ms": "millisecond",
    "s": "second",
    "m": "minute",
    "min": "minute",
    "h": "hour",
    "d": "day",
    "W": "watt",
    "kW": "kilowatt",
    "V": "volt",
    "°C": "degree",
    "°F": "degree",
    "°": "degree",
}
_QUANTITY = re.compile(rf"(?<![\w.])(\d+(?:\.\d+)?) ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?![^\W\d])")
_SYMBOLS = {
    "<=": "at most",
    ">=": "at least",
    "<": "less than",
    ">": "more than",
    "%": "percent",
    "&": "and",
    "~": "about",
}
_SYMBOL = re.compile("|".join(_SYMBOLS))
_CLAUSE_END = re.compile(r"(?<=[.!?:;,]) +")


def pronounce(text: str) -> str:
    text = re.sub(r"\b(\d{1,2}):([0-5]\d)\b(?: ?([AaPp])[Mm]\b)?", _time, text)
    text = re.sub(r"(?<=\d[hm])(?=\d+[ms]\b)", " ", text)
    text = _QUANTITY.sub(lambda found: f"{found[1]} {_UNITS[found[2]]}{'' if found[1] == '1' else 's'}", text)
    text = _SYMBOL.sub(lambda found: f" {_SYMBOLS[found[0]]} ", text)
    return " ".join(re.sub(r"[\[\]{}*_#|\\`]", " ", lexicon.respell(text)).split())


def _time(found: re.Match[str]) -> str:
    hour, minute = int(found[1]), int(found[2])
    half = {"a": " AM", "p": " PM", "": ""}[(found[3] or "").lower()]
    on_the_hour = "" if half else " o'clock" if 0 < hour <= 12 else " hundred"
    return f"{hour}{on_the_hour if minute == 0 else f' oh {minute}' if minute < 10 else f' {minute}'}{half}"


def clauses(text: str) -> list[str]:
    """The pieces that are synthesised, and cached, one at a time. A lone word sounds odd, so it joins the next."""
    result: list[str] = []
    for part in _CLAUSE_END.split(pronounce(text)):
        if result and " " not in result[-1] and result[-1].endswith(","):
            result[-1] += f" {part}"
        elif re.search(r"\w", part):
            result.append(part)
    return result
