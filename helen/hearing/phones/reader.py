"""Gives the sounds of an utterance, whichever Whisper model is loaded."""

import numpy as np

from channels.sound import Samples
from helen.hearing.phones.alignment import Alignment
from helen.hearing.phones.model import PHONES, PhoneModel, indices
from helen.hearing.phonetics import VOWELS, sounds
from helen.hearing.whisper.model import Tree, Whisper
from helen.hearing.whisper.search import greedy

_OTHER_VOWEL, _OTHER_SOUND = -2.0, -4.0


class PhoneReader:
    def __init__(self, whisper: Whisper) -> None:
        self._whisper, self._model = whisper, PhoneModel() if whisper.adapted else None

    def read(self, tree: Tree) -> Alignment:
        if self._model is None:
            return as_written(self._whisper.text(greedy(tree, tree.begin()).tokens))
        return Alignment(self._model(tree.states))

    def glance(self, speech: Samples) -> Alignment | None:
        """Without the cost of the decoder, if there is a phone model for this encoder."""
        if self._model is None:
            return None
        return Alignment(self._model(self._whisper.encode(speech)))


def as_written(transcript: str) -> Alignment:
    """Without a phone model, the transcript's own sounds stand in, and a fit is an edit distance."""
    said, vowels = np.array([0, *indices(sounds(transcript))]), indices(VOWELS)
    odds = np.full((len(said), 2, len(PHONES)), _OTHER_SOUND, np.float32)
    odds[:, 0, vowels] = np.where(np.isin(said, vowels), _OTHER_VOWEL, _OTHER_SOUND)[:, None]
    odds[np.arange(len(said)), 0, said] = odds[:, 1, 0] = 0
    return Alignment(odds.reshape(-1, len(PHONES)))
