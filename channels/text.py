"""One type for each channel, so that text meant for one cannot be handed to another."""

import re
from dataclasses import dataclass

MAX_SPOKEN_WORDS = 30
MAX_ALERT_LINES = 4
# Control characters, which a terminal would obey, and the marks that reverse the order of text.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    return _UNSAFE.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(inert(text).split())


@dataclass(frozen=True)
class _Text:
    text: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", inert(self.text))


class Telemetry(_Text):
    """A glance, for the wall and for status lines."""


class Advisory(_Text):
    """Short full sentences, for the speaker and the terminal."""


class Alert(_Text):
    """A few lines, for a message service."""


class Command(_Text):
    """Shell commands and log lines, for screens only."""
