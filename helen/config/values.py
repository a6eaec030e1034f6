"""The kinds of value in the file. YAML's guesses are not used: every scalar arrives as the text that was typed."""

import ipaddress
import os
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from datetime import time
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, WithJsonSchema

from channels.text import inert, one_line
from helen.gate.words import words
from units.systemd import POWER

T = TypeVar("T")
MAX_NAME_WORDS = 6
MAX_HOST_WORDS = 3
_SECONDS = {"ms": 0.001} | {
    name: size
    for size, names in (
        (1, "s sec second"),
        (60, "m min minute"),
        (3600, "h hr hour"),
        (86_400, "d day"),
        (604_800, "w week"),
    )
    for name in names.split()
}
_PART = r"(\d+(?:\.\d+)?) ?([a-z]+) ?"


def _duration(value: object) -> object:
    if not isinstance(value, str) or re.fullmatch(r"\d+(\.\d+)?", value):
        return value
    text = value.lower()
    sizes = [
        (float(n), _SECONDS.get(unit) or _SECONDS.get(unit.removesuffix("s"))) for n, unit in re.findall(_PART, text)
    ]
    if not re.fullmatch(f"(?:{_PART})+", text) or not all(size for _, size in sizes):
        raise ValueError(f"`{value}` is not a duration. Write seconds, or add a unit: 3s, 5m, 1h30m")
    return sum(number * (size or 0) for number, size in sizes)


def _several(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _one_or_more(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _argv(value: object) -> object:
    if not isinstance(value, str):
        return value
    parts = shlex.split(value)
    if operator := next((part for part in parts if part in ("|", "||", "&", "&&", ";", "<", ">", ">>", "2>&1")), None):
        raise ValueError(f"no shell runs this, so `{operator}` would be an argument. Write [sh, -c, 'THE COMMAND']")
    return parts


def _program(argv: tuple[str, ...]) -> tuple[str, ...]:
    if not argv or not argv[0] or any("\0" in part for part in argv):
        raise ValueError("must name a program, such as [/usr/local/bin/appctl, status]")
    program, *rest = [Path(part).name for part in argv if part not in ("sudo", "doas") and part[:1] != "-"] or [""]
    powers = [program, *(rest if program == "systemctl" else ())]
    if any(
        POWER.fullmatch(name if name.endswith(".target") else f"{name}.target") for name in powers if name != "sleep"
    ):
        raise ValueError("would reboot or power off a machine, which Helen never does. Remove it")
    return argv


def _name(text: str, most_words: int = MAX_NAME_WORDS) -> str:
    if not words(text) or inert(text) != text:
        raise ValueError("cannot be spoken. Use letters or digits")
    if len(text.split()) > most_words or len(words(text)) > 2 * most_words - 2:
        raise ValueError(f"is too long to say. Use {most_words} words at most")
    return one_line(text)


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or re.search(r"[^!-~]", text):
        raise ValueError("must be an http:// or https:// address, such as http://localhost:8096/health")
    return text


def _destination(text: str) -> str:
    if not re.fullmatch(r"[\w\[][\w.@:%/\[\]-]*", text):
        raise ValueError("must be a destination for ssh, such as helen@atlas.lan. Put options in ~/.ssh/config")
    return text


def _zone(text: str) -> str:
    try:
        ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"`{text}` is not a time zone. Use a name from `timedatectl list-timezones`") from None
    return text


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", "")) / os.path.expanduser(path)  # noqa: PTH111 (Path's raises for an unknown user)


def _name_or_path(text: str, info: ValidationInfo) -> str:
    path = _beside_the_file(Path(text), info)
    return str(path) if path.exists() or text.startswith(("/", ".", "~")) or text.endswith(".onnx") else text


def _secret(text: str, info: ValidationInfo) -> str:
    return f"file:{_beside_the_file(Path(text[5:].strip()), info)}" if text.startswith("file:") else text


def _mac(text: str) -> str:
    digits = re.sub(r"[:. -]", "", text)
    if not re.fullmatch("[0-9A-Fa-f]{12}", digits):
        raise ValueError("must be a MAC address, such as 52:54:00:12:34:56")
    return digits


def host_and_port(text: str, port: int) -> tuple[str, int]:
    parts = urlsplit(f"//{text}")
    if parts.netloc != text or "@" in text:
        raise ValueError
    return parts.hostname or "", port if parts.port is None else parts.port


def listening_address(text: str) -> tuple[str, int]:
    with suppress(ValueError):
        host, port = host_and_port(f"127.0.0.1:{text}" if text.isdigit() else text, 8750)
        return host or "0.0.0.0", port
    raise ValueError("must be an address and a port, such as 127.0.0.1:8750")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _broadcast(text: str) -> None:
    try:
        ipaddress.IPv4Address(host_and_port(text, 9)[0])
    except ValueError:
        raise ValueError("must be an IPv4 address, with a port if it is not 9, such as 192.168.1.255") from None


def time_of_day(text: str) -> time:
    if parts := re.fullmatch(r"(\d\d?)(?:[:.](\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m\.?)?", text.strip().lower()):
        hour, minute, second = (int(part or 0) for part in parts.groups()[:3])
        with suppress(ValueError):
            if not parts[4] or 1 <= hour <= 12:
                return time(hour % 12 + 12 * (parts[4] == "p") if parts[4] else hour, minute, second)
    raise ValueError(f"`{text}` is not a time of day, such as 07:00 or 7pm")


def hours(text: str) -> Callable[[time], bool]:
    """Whether a time of day is within them."""
    if text.lower() in ("always", "never", "none", "off", "false"):
        return lambda _: text.lower() == "always"
    ends = re.split(r" ?(?:-|\u2013| to ) ?", text)
    if len(ends) != 2:
        raise ValueError("must be two times, such as 22:00-08:00, or `always` or `never`")
    start, end = map(time_of_day, ends)
    return lambda moment: start <= moment < end if start <= end else not end <= moment < start


def _matching(pattern: str, otherwise: str) -> AfterValidator:
    def check(text: str) -> None:
        if not re.fullmatch(pattern, text):
            raise ValueError(otherwise)

    return passing(check)


def passing(parser: Callable[[str], object]) -> AfterValidator:
    """Keeps the text, if the parser takes it."""

    def check(text: str) -> str:
        parser(text)
        return text

    return AfterValidator(check)


def between(least: float, most: float) -> AfterValidator:
    def check(seconds: float) -> float:
        if not least <= seconds <= most:
            raise ValueError(f"must be from {least:g} to {most:g} seconds")
        return seconds

    return AfterValidator(check)


def _positive(seconds: float) -> float:
    if seconds <= 0:
        raise ValueError("must be more than zero")
    return seconds


def _interval(value: object) -> object:
    named = {"hour": "1h", "day": "1d", "daily": "1d", "night": "1d", "week": "1w", "month": "31d"}
    return (
        named.get(value.lower(), named.get(value.lower().removesuffix("ly"), value))
        if isinstance(value, str)
        else value
    )


# These types are for the JSON Schema, which an editor applies to YAML's own guesses.
_SCALAR = WithJsonSchema({"type": ["string", "number", "boolean"]})
Text = Annotated[str, _SCALAR]
Duration = Annotated[
    float,
    Field(ge=0, le=1e10, allow_inf_nan=False),
    BeforeValidator(_duration),
    WithJsonSchema({"type": ["string", "number"]}),
]
PositiveDuration = Annotated[Duration, AfterValidator(_positive)]
Interval = Annotated[PositiveDuration, BeforeValidator(_interval)]
Limit = Annotated[
    float,
    Field(allow_inf_nan=False),
    BeforeValidator(lambda value: value.removesuffix("%") if isinstance(value, str) else value),
    _SCALAR,
]
Switch = Annotated[bool, _SCALAR]
AnyCase = Annotated[T, BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)]
Several = Annotated[tuple[T, ...], BeforeValidator(_several)]
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_one_or_more)]
Argv = Annotated[tuple[Text, ...], BeforeValidator(_argv), AfterValidator(_program)]
Name = Annotated[Text, AfterValidator(_name)]
HostName = Annotated[Text, AfterValidator(lambda text: _name(text, MAX_HOST_WORDS))]
Word = Annotated[str, _matching(r"\w[!-~]*", "must be one word, and not an option")]
UnitOfMeasure = Annotated[
    str, _matching(r"[\w%°/]{0,20}( [\w/]{1,20}){0,2}", "must be up to three words, such as `%`, `watts` or `bytes`")
]
Sentence = Annotated[Text, AfterValidator(one_line)]
Url = Annotated[str, AfterValidator(_url)]
Secret = Annotated[str, AfterValidator(_secret)]
Destination = Annotated[str, AfterValidator(_destination)]
Mac = Annotated[Text, AfterValidator(_mac)]
Broadcast = Annotated[str, passing(_broadcast)]
Listen = Annotated[Text, passing(listening_address)]
TimeOfDay = Annotated[Text, passing(time_of_day)]
Hours = Annotated[Text, passing(hours)]
Zone = Annotated[str, AfterValidator(_zone)]
Location = Annotated[Path, AfterValidator(_beside_the_file)]
NameOrPath = Annotated[str, AfterValidator(_name_or_path)]
