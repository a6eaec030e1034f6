"""Loads the listening models, and puts a listener together from them."""

from collections.abc import Callable

from channels.sound import Samples
from helen import models
from helen.config import Settings
from helen.gate.gate import FRESH, Context, Gate
from helen.gate.phrase import name_in
from helen.handlers import expected_sentences
from helen.hearing.expectations import Expectations
from helen.hearing.listener import Listener
from helen.hearing.recogniser import WhisperRecogniser
from helen.hearing.summons import WAKE_THRESHOLD, Summons
from helen.hearing.vad import Vad
from helen.hearing.wake import HEY_HELEN, WakeModel
from helen.hearing.whisper.model import Whisper
from units.catalogue import Catalogue


class Ears:
    def __init__(self, settings: Settings, catalogue: Catalogue, gate: Gate, whisper: Whisper | None = None) -> None:
        hearing, self.name = settings.hearing, name_in(settings.wake.phrase)
        self._wake = WakeModel(settings.wake.model or HEY_HELEN)
        self._whisper = whisper or Whisper(models.whisper(hearing.model), hearing.threads, hearing.device)
        self._expectations = Expectations(catalogue, expected_sentences(catalogue))
        self._summons, self._gate, self._vad = Summons(self._whisper, settings.wake.phrase), gate, Vad()

    def adapted(self, settings: Settings, catalogue: Catalogue, gate: Gate) -> "Ears":
        """For other names or another phrase, without loading Whisper again."""
        return Ears(settings, catalogue, gate, self._whisper)

    def _score_wake(self, speech: Samples) -> float:
        return self._summons.screen(speech, self._wake.score(speech))

    def listener(self, context: Callable[[], Context] = lambda: FRESH) -> Listener:
        recogniser = WhisperRecogniser(self._whisper, self._summons, self._expectations, self._gate, context)
        return Listener(self._vad.fresh(), self._score_wake, recogniser, WAKE_THRESHOLD)
