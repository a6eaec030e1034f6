"""Cuts a stream of sound into turns. Its only clock is the audio, so a file is heard exactly as a room is.

An utterance is transcribed in its first short pause. What the words are decides how long the pause must last:

    a whole command       WHOLE_SECONDS, and she reconsiders if speech resumes within FULL_SECONDS
    the phrase alone      PHRASE_SECONDS, then she listens for LISTEN_SECONDS
    an unfinished order   UNFINISHED_SECONDS
    anything else         FULL_SECONDS: "yes ... but not yet" is not a yes
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol

import numpy as np

from channels.sound import Samples
from helen.gate.words import words
from helen.hearing.vad import FRAME, FRAME_SECONDS
from helen.hearing.wake import OPENING_SECONDS

PEEK_SECONDS = 0.09
WHOLE_SECONDS = 0.15
PHRASE_SECONDS = 0.45
FULL_SECONDS = 0.7
UNFINISHED_SECONDS = 1.6
LISTEN_SECONDS = 8.0
MAX_UTTERANCE_SECONDS = 15.0
_SECOND_LOOK_SECONDS = 0.4
"""What was not a clear command is heard again with this much of the room's reverberation after it, if it has any."""
_GAP_SECONDS = 0.25
"""A pause after which the phrase can open a new utterance."""
_VOUCHING_SECONDS = 5.0
"""Talk that has not proved to be for her by then is not transcribed again at each of its pauses."""
_EAGER_SECONDS = 0.25
"""An answer may begin this long before her question has ended."""
_BEFORE_FRAMES = 10
_SPEECH_BEGINS, _SPEECH_GOES_ON = 0.4, 0.25
_FAINT = 10 ** (-38 / 10)
"""A frame this far below the utterance's loudest is a pause. That shows sooner than the detector lets go."""


class Shape(Enum):
    WHOLE = auto()
    PHRASE = auto()
    UNFINISHED = auto()
    OTHER = auto()


_WAIT = {
    Shape.WHOLE: WHOLE_SECONDS,
    Shape.PHRASE: PHRASE_SECONDS,
    Shape.UNFINISHED: UNFINISHED_SECONDS,
    Shape.OTHER: FULL_SECONDS,
}


@dataclass(frozen=True)
class Heard:
    text: str
    shape: Shape
    addressed: bool
    doubtful: bool = False


class Recogniser(Protocol):
    def __call__(self, speech: Samples, wake_score: float, awake: bool) -> Heard | None:
        """None if it was not speech, or if she is not awake and it did not open with the phrase."""


class Signal(Enum):
    ATTENTIVE = auto()
    """An answer may soon be needed."""
    WOKE = auto()
    REJECTED = auto()
    """The wake model fired, and the words did not bear it out."""
    NOTHING_FOLLOWED = auto()
    TURN_OVER = auto()
    """The last sentence will not be revised."""


@dataclass(frozen=True)
class Said:
    heard: Heard
    began: float
    ended: float
    revises: "Said | None" = None


Event = Signal | Said


@dataclass
class _Utterance:
    frames: list[Samples]
    began: float
    awake: bool
    loudest: float = 0.0
    quiet_seconds: float = 0.0
    wake_score: float = 0.0
    scored_seconds: float = 0.0
    looks: int = 0
    """In this pause."""
    rings_on: bool = False
    """Whether there has been any sound since the last look."""
    heard: Heard | None = None
    said: Said | None = None
    answered: bool = False
    """In this pause."""
    ignored: bool = False

    @property
    def seconds(self) -> float:
        return len(self.frames) * FRAME_SECONDS


@dataclass
class Listener:
    vad: Callable[[Samples], Samples]
    score_wake: Callable[[Samples], float]
    recognise: Recogniser
    wake_threshold: float
    position: float = 0.0
    """Seconds of audio so far."""
    _partial: Samples = field(default_factory=lambda: np.zeros(0, np.float32))
    _before: deque[Samples] = field(default_factory=lambda: deque(maxlen=_BEFORE_FRAMES))
    _utterance: _Utterance | None = None
    _window: tuple[float, float] | None = None
    _woke: bool = False

    @property
    def busy(self) -> bool:
        """Whether what is being said, or is about to be, may be for her."""
        now = self._utterance
        return self._window is not None or (
            now is not None and (now.awake or now.wake_score >= self.wake_threshold or not now.scored_seconds)
        )

    @property
    def attending(self) -> bool:
        """Whether she has heard the phrase, or is waiting for an answer."""
        now = self._utterance
        return self._window is not None or (now is not None and (now.awake or now.heard is not None))

    def listen(self, seconds: float = LISTEN_SECONDS) -> None:
        """Takes the next utterance without the phrase, if it begins in time."""
        self._window = self.position - _EAGER_SECONDS, self.position + seconds
        if self._utterance and self._utterance.began >= self._window[0] and not self._utterance.ignored:
            self._utterance.awake = True

    def stop_listening(self) -> None:
        self._window, self._woke = None, False

    def feed(self, sound: Samples) -> Iterator[Event]:
        sound = np.concatenate([self._partial, sound])
        whole = len(sound) // FRAME * FRAME
        frames, self._partial = sound[:whole].reshape(-1, FRAME), sound[whole:]
        if not whole:
            return
        speech = self.vad(frames)
        for index, frame in enumerate(frames):
            self.position += FRAME_SECONDS
            yield from self._frame(frame, speech[index:], frames[index:])
            self._before.append(frame)

    def _frame(self, frame: Samples, speech: Samples, ahead: Samples) -> Iterator[Event]:
        now = self._utterance
        if now is None:
            if self._window and self.position > self._window[1]:
                yield from [Signal.NOTHING_FOLLOWED] * self._woke
                self.stop_listening()
            if speech[0] < _SPEECH_BEGINS:
                return
            now = self._utterance = _Utterance(list(self._before), self.position, self._window is not None)
            yield from [Signal.ATTENTIVE] * now.awake

        now.loudest = max(now.loudest, float(frame @ frame))
        if self._is_speech(now, frame, speech[0]):
            now.quiet_seconds, now.looks, now.answered = 0.0, 0, False
        else:
            now.quiet_seconds += FRAME_SECONDS
        if now.ignored:
            if now.quiet_seconds >= _GAP_SECONDS:
                self._utterance = None
            return
        now.frames.append(frame)
        now.rings_on |= float(frame @ frame) > _FAINT * now.loudest

        overlong = now.seconds >= MAX_UTTERANCE_SECONDS
        paused = now.quiet_seconds >= PEEK_SECONDS
        if (paused and not now.looks) or now.scored_seconds < OPENING_SECONDS <= now.seconds:
            yield from self._score(now)
        if not (now.awake or now.wake_score >= self.wake_threshold):
            now.ignored = now.seconds >= OPENING_SECONDS or now.quiet_seconds >= _GAP_SECONDS
            now.looks = int(paused)
            return
        if overlong:
            # Its end was never heard, and the end may be "but not now".
            heard = self.recognise(np.concatenate(now.frames), now.wake_score, now.awake)
            now.heard = heard and Heard(heard.text, Shape.OTHER, heard.addressed, doubtful=True)
            yield from self._say(now)
            yield from [Signal.TURN_OVER] * bool(now.said)
            now.ignored = True
        elif paused:
            # Catching up after a transcription, there is no point in looking at a pause that is already over.
            soon = range(
                1, min(len(ahead), int((WHOLE_SECONDS + PEEK_SECONDS - now.quiet_seconds) / FRAME_SECONDS) + 1)
            )
            if now.looks or not any(self._is_speech(now, ahead[step], speech[step]) for step in soon):
                yield from self._in_pause(now)

    def _is_speech(self, now: _Utterance, frame: Samples, probability: float) -> bool:
        needed = _SPEECH_BEGINS if now.quiet_seconds >= _GAP_SECONDS else _SPEECH_GOES_ON
        return probability >= needed and float(frame @ frame) > _FAINT * now.loudest

    def _score(self, now: _Utterance) -> Iterator[Event]:
        if now.scored_seconds < OPENING_SECONDS and now.seconds - now.scored_seconds > 0.15:
            before, now.scored_seconds = now.wake_score, now.seconds
            now.wake_score = max(before, self.score_wake(np.concatenate(now.frames)))
            yield from [Signal.ATTENTIVE] * (before < self.wake_threshold <= now.wake_score)

    def _in_pause(self, now: _Utterance) -> Iterator[Event]:
        unsure = now.heard is None or now.heard.doubtful or now.heard.shape is Shape.OTHER
        if not now.looks or (now.looks == 1 and unsure and now.quiet_seconds >= _SECOND_LOOK_SECONDS):
            if now.rings_on or not now.looks:
                now.heard = self.recognise(np.concatenate(now.frames), now.wake_score, now.awake)
            now.looks, now.rings_on = now.looks + 1, False
        heard = now.heard
        if heard is None:
            # In noise the phrase alone may not pass, and the command that follows it can vouch for it.
            if now.looks == 2 and now.quiet_seconds >= (FULL_SECONDS if now.wake_score > 0.5 or now.said else 0):
                yield from self._close(now)
            elif now.seconds > _VOUCHING_SECONDS and not (now.awake or now.said):
                now.ignored = True
                yield Signal.REJECTED
        elif now.quiet_seconds >= _WAIT[heard.shape] and (now.looks == 2 or not heard.doubtful):
            if heard.shape is Shape.PHRASE:
                self._utterance = None
                self.listen()
                self._woke = True
                yield Signal.WOKE
                return
            yield from self._say(now)
            if now.quiet_seconds >= FULL_SECONDS:
                yield from self._close(now)

    def _say(self, now: _Utterance) -> Iterator[Event]:
        if now.heard and not now.answered and (now.said is None or words(now.said.heard.text) != words(now.heard.text)):
            addressed = now.heard.addressed or self._woke or bool(now.said and now.said.heard.addressed)
            heard = Heard(now.heard.text, now.heard.shape, addressed, now.heard.doubtful)
            now.said = Said(heard, now.began, self.position - now.quiet_seconds, now.said)
            yield now.said
        now.answered = True

    def _close(self, now: _Utterance) -> Iterator[Event]:
        self._utterance = None
        yield from [Signal.TURN_OVER] if now.said else [] if now.awake else [Signal.REJECTED]
