"""Whether what Whisper wrote as a yes really was one. A wrong yes runs an action; a doubted one costs a question."""

from collections.abc import Callable

from channels.sound import Samples
from helen.gate.words import words
from helen.hearing.summons import NOISY_DECIBELS, Opening
from helen.hearing.whisper.model import Whisper
from helen.hearing.whisper.search import greedy, weakest_word

_CLEAR_YES, _CLEAR_WORD, _CLEAR_PHRASE = (-0.8, -6.0), (-0.5, -3.0), (-1.6, -20.0)
"""The least for any token, and the least fit to the sounds, as natural logarithms."""
_CLEAR_UNADAPTED = -1.0
_OVER_SILENCE, _FAR_OVER_SILENCE = 5.0, 15.0
_UNMISTAKABLE_YES = -15.0
"""A clatter after the word spoils its fit, and cannot have made the word."""


def is_sure(whisper: Whisper, speech: Samples, opening: Opening, text: str, confirms: Callable[[str], bool]) -> bool:
    if not _is_clear(whisper, opening, text):
        return False
    noisy = opening.decibels < NOISY_DECIBELS
    if not (noisy or whisper.adapted):
        return True
    # The adapter was taught the words for yes, and can hear "yeah" in "cat". In quiet, Whisper does well without it.
    tree = None if noisy else whisper.listen_unadapted(speech)
    if tree is None:
        # Noise turns "no" into "yeah" and "stop" into "sure", for every witness at once.
        return len(words(text)) > 1 or words(text) == ("yes",)
    path = greedy(tree, tree.begin(said=opening.phrase))
    return confirms(whisper.text(path.tokens)) and weakest_word(whisper, path) > _CLEAR_UNADAPTED


def _is_clear(whisper: Whisper, opening: Opening, text: str) -> bool:
    """Whisper must be sure of it, and the sounds must bear it out."""
    fit, nothing = opening.sounds.fits(opening.start, [text, ""])
    is_yes = words(text) == ("yes",)
    least_odds, least_fit = _CLEAR_YES if is_yes else _CLEAR_PHRASE if words(text)[1:] else _CLEAR_WORD
    if is_yes and fit > nothing + _FAR_OVER_SILENCE:
        least_fit = _UNMISTAKABLE_YES
    sounds_right = fit > least_fit and fit > nothing + _OVER_SILENCE
    return bool(opening.rest.ended and sounds_right and weakest_word(whisper, opening.rest) > least_odds)
