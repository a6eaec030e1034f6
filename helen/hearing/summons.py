"""Confirms from the words that the wake phrase opened the utterance."""

import math
from dataclasses import dataclass

import numpy as np

from channels.sound import Samples
from helen.gate.phrase import after_phrase, name_in
from helen.gate.words import Words, key, words
from helen.hearing.phonetics import consonants
from helen.hearing.vad import FRAME
from helen.hearing.whisper.model import ROOT, Tokens, Tree, Whisper
from helen.hearing.whisper.search import Decoding, greedy, scores

WAKE_THRESHOLD = 0.02
"""Low, because this check stands behind it. Each score over it costs a transcription."""
_SUREST_WAKE = 0.999
NOISY_DECIBELS = 28
# Evidence is the wake model's log odds, less how far Whisper finds the phrase behind what it wrote itself.
_ENOUGH_IN_QUIET = 0.0
_ENOUGH_IN_NOISE = -2.0
_RUN_TOGETHER = 3.0
_FAINT = -15.0


@dataclass(frozen=True)
class Opening:
    phrase: Tokens
    """With its punctuation. Empty if the utterance did not open with it."""
    rest: Decoding
    decibels: float
    """By which the voice stands above the room."""
    faint: bool = False
    """Noise has left too little of the phrase to wake her, unless a command to one of her units follows."""


class Summons:
    def __init__(self, whisper: Whisper, phrase: str) -> None:
        self._whisper, self._phrase, self._name = whisper, phrase, name_in(phrase)
        greeting = phrase.removesuffix(self._name).strip().capitalize()
        leads = {"", f" {greeting}", f" {greeting},"} if greeting else {""}
        names = {self._name, self._name.capitalize(), self._name.title()}
        self._forms = sorted(whisper.tokens(f"{lead} {name}") for lead in leads for name in names)
        self._longest = max(map(len, self._forms))

    def open(self, tree: Tree, speech: Samples, wake_score: float, awake: bool) -> Opening | None:
        """Whisper is given no prompt here: told what to expect, it would hear the phrase in anything."""
        whisper = self._whisper
        start = tree.grow([(ROOT, whisper.opening(""))])[0][-1]
        free = greedy(tree, start, self._longest + 2)
        phrase, decibels, faint = self._written(free.tokens), _above_the_room(speech), False
        if not phrase and wake_score >= WAKE_THRESHOLD:
            likeliest, evidence = self._weigh(tree, start, free, wake_score)
            noisy = decibels < NOISY_DECIBELS
            faint = noisy and not awake and _FAINT < evidence <= _ENOUGH_IN_NOISE
            if faint or evidence > (_ENOUGH_IN_NOISE if noisy else _ENOUGH_IN_QUIET):
                phrase = likeliest
        if not phrase:
            return Opening((), greedy(tree, start), decibels) if awake else None
        rest = greedy(tree, tree.grow([(start, phrase)])[0][-1])
        if rest.tokens and not words(whisper.text(rest.tokens[:1])):
            phrase, rest = (*phrase, rest.tokens[0]), Decoding(rest.tokens[1:], rest.scores[1:])
        return Opening(phrase, rest, decibels, faint)

    def _written(self, tokens: Tokens) -> Tokens:
        if after_phrase(self._whisper.text(tokens), self._phrase) is None:
            return ()
        starts = (tokens[:end] for end in range(1, len(tokens) + 1))
        return next((start for start in starts if after_phrase(self._whisper.text(start), self._phrase) == ""), ())

    def _weigh(self, tree: Tree, start: int, free: Decoding, wake_score: float) -> tuple[Tokens, float]:
        written = words(self._whisper.text(free.tokens))
        if key(words(self._name)) in key(written[2:]):
            return (), -math.inf  # "I told Helen ..."
        likelihoods = scores(tree, start, self._forms)
        best = self._forms[int(np.argmax(likelihoods))]
        shortfall = sum(free.scores[: len(best)]) - float(np.logaddexp.reduce(likelihoods))
        score = min(wake_score, _SUREST_WAKE)
        return best, math.log(score / (1 - score)) - shortfall + _RUN_TOGETHER * self._runs_together(written[:1])

    def _runs_together(self, first_word: Words) -> bool:
        """A phrase said in one go can come out as one made-up word, with the name's consonants at its end."""
        heard, name = (consonants(" ".join(text)) for text in (first_word, [self._name]))
        return len(name) < len(heard) <= len(consonants(self._phrase)) and heard.endswith(name)


def _above_the_room(speech: Samples) -> float:
    energy = np.square(speech[: len(speech) // FRAME * FRAME]).reshape(-1, FRAME).sum(axis=1)
    floor, voice = np.percentile(energy, [8, 90])
    return 10 * math.log10((voice + 1e-12) / (floor + 1e-12))
