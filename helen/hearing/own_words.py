"""Knows her own words when they come back. This catches what a distorting speaker gets past the echo canceller."""

from collections import deque
from dataclasses import dataclass

from rapidfuzz import fuzz

from channels.pronounce import pronounce
from helen.gate.words import key, words
from helen.hearing.echo import MAX_LAG_SECONDS
from helen.hearing.listener import FULL_SECONDS, Said
from helen.hearing.phonetics import sounds

_ALIKE = 72
_FRAGMENT_SOUNDS = 14
"""Anything shorter could be an answer that repeats a name from her question."""
_OUTLASTS_SECONDS = 0.3
"""An answer goes on this long after her voice has left the room. A scrap of that voice can sound like any word."""


@dataclass
class _Spoken:
    text: str
    began: float
    ended: float = float("inf")


class OwnWords:
    """Times are the listener's."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._recent: deque[_Spoken] = deque(maxlen=4)

    def begin(self, text: str, at: float) -> None:
        self._recent.append(_Spoken(text, at))

    def end(self, at: float) -> None:
        self._recent[-1].ended = at

    def repeats(self) -> bool:
        """Whether she has just said one thing twice running."""
        return (
            len(self._recent) > 1
            and self._recent[-1].text == self._recent[-2].text
            and self._recent[-1].began - self._recent[-2].ended < 10
        )

    def called_herself(self, at: float, lag_seconds: float | None) -> bool:
        """Whether her name, heard by this time, may be her own saying of it."""
        return lag_seconds is not None and any(
            self._has_name(spoken) and at < spoken.ended + lag_seconds + FULL_SECONDS for spoken in list(self._recent)
        )

    def explain(self, said: Said, lag_seconds: float | None) -> bool:
        return any(self._explains(spoken, said, lag_seconds) for spoken in list(self._recent))

    def _has_name(self, spoken: _Spoken) -> bool:
        return key(words(self.name)) in key(words(spoken.text))

    def _explains(self, spoken: _Spoken, said: Said, lag_seconds: float | None) -> bool:
        heard, hers = sounds(said.heard.text), sounds(pronounce(spoken.text))
        in_the_room, audible_until = lag_seconds is not None, spoken.ended + (lag_seconds or 0)
        alike = len(heard) > 4 and fuzz.partial_ratio(heard, hers) >= _ALIKE
        if said.revises and spoken.began >= said.began:
            # She began to answer, and then "the speaker went on". With her voice in the room, it was her.
            added = heard[len(sounds(said.revises.heard.text)) :]
            return (said.heard.doubtful and in_the_room) or fuzz.partial_ratio(added, hers) >= _ALIKE
        if said.heard.addressed:
            return self._has_name(spoken) and said.began < audible_until and alike
        if in_the_room and spoken.began < said.began and said.ended < audible_until + _OUTLASTS_SECONDS:
            return True
        if said.began < audible_until - FULL_SECONDS / 2 and said.heard.doubtful:
            return True
        could_be_hers = said.began < audible_until or len(heard) >= _FRAGMENT_SOUNDS
        return could_be_hers and said.began < spoken.ended + MAX_LAG_SECONDS and alike
