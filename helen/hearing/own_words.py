"""Knows her own words when they come back. This catches what a distorting speaker gets past the echo canceller."""

from collections import deque
from dataclasses import dataclass

from rapidfuzz import fuzz

from channels.pronounce import pronounce
from helen.hearing.echo import MAX_LAG_SECONDS
from helen.hearing.listener import FULL_SECONDS, Said
from helen.hearing.phonetics import sounds

_ALIKE = 72
_FRAGMENT_SOUNDS = 14
"""Anything shorter could be an answer that repeats a name from her question."""


@dataclass
class _Spoken:
    text: str
    began: float
    ended: float = float("inf")


class OwnWords:
    """Times are the listener's."""

    def __init__(self) -> None:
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

    def explain(self, said: Said, lag_seconds: float | None) -> bool:
        heard = sounds(said.heard.text)
        for spoken in list(self._recent):
            hers = sounds(pronounce(spoken.text))
            if said.revises:
                # She began to answer, and then "the speaker went on". With her voice in the room, it was her.
                added = heard[len(sounds(said.revises.heard.text)) :]
                muddle = said.heard.doubtful and lag_seconds is not None
                if spoken.began >= said.began and (muddle or fuzz.partial_ratio(added, hers) >= _ALIKE):
                    return True
            elif not said.heard.addressed:
                audible_until = spoken.ended + (lag_seconds or 0)
                if said.began < audible_until - FULL_SECONDS / 2 and said.heard.doubtful:
                    return True
                could_be_hers = said.began < audible_until or len(heard) >= _FRAGMENT_SOUNDS
                if (
                    could_be_hers
                    and said.began < spoken.ended + MAX_LAG_SECONDS
                    and len(heard) > 4
                    and fuzz.partial_ratio(heard, hers) >= _ALIKE
                ):
                    return True
        return False
