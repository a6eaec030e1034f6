"""Text to phonemes, for speaking and for hearing alike: espeak-ng has one global state, so it has one owner."""

import threading
from functools import cache

from piper.phonemize_espeak import EspeakPhonemizer

_LOCK = threading.Lock()
_espeak = cache(EspeakPhonemizer)


def phonemes(text: str, language: str = "en-us") -> str:
    with _LOCK:
        return " ".join("".join(sentence) for sentence in _espeak().phonemize(language, text))
