"""The kinds of value in the file. YAML's guesses are not used: every scalar arrives as the text that was typed."""

import re
import shlex
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from channels.text import inert, one_line
from helen.gate.words import words

T = TypeVar("T")
MAX_NAME_WORDS = 6
MAX_HOST_WORDS = 3
_SECONDS = {"ms": 0.001} | {
    name: size
    for size, names in ((1, "s sec second"), (60, "m min minute"), (3600, "h hr hour"), (86_400, "d day"))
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


def one_or_more(value: object) -> object:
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
    return Path((info.context or {}).get("folder", "")) / path.expanduser()


def _name_or_path(text: str, info: ValidationInfo) -> str:
    path = _beside_the_file(Path(text), info)
    return str(path) if path.exists() or text.startswith(("/", ".", "~")) or text.endswith(".onnx") else text


Duration = Annotated[float, BeforeValidator(_duration), Field(ge=0, allow_inf_nan=False)]
AnyCase = Annotated[T, BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)]
Several = Annotated[tuple[T, ...], BeforeValidator(_several)]
Argv = Annotated[tuple[str, ...], BeforeValidator(_argv), AfterValidator(_program)]
Name = Annotated[str, AfterValidator(_name)]
HostName = Annotated[str, AfterValidator(lambda text: _name(text, MAX_HOST_WORDS))]
Sentence = Annotated[str, AfterValidator(one_line)]
Url = Annotated[str, AfterValidator(_url)]
Destination = Annotated[str, AfterValidator(_destination)]
Zone = Annotated[str, AfterValidator(_zone)]
Location = Annotated[Path, AfterValidator(_beside_the_file)]
NameOrPath = Annotated[str, AfterValidator(_name_or_path)]
