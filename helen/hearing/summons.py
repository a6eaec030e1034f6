"""Confirms that the wake phrase opened the utterance. The wake model, the sounds and Whisper's words all have a say."""

import math
from dataclasses import dataclass

import numpy as np

from channels.sound import RATE, Samples
from helen.gate.phrase import GREETINGS, after_phrase, name_in
from helen.gate.words import key, words
from helen.hearing.phones.alignment import Alignment, Strings
from helen.hearing.phones.reader import PhoneReader
from helen.hearing.phonetics import VOWELS, sounds
from helen.hearing.vad import FRAME
from helen.hearing.wake import OPENING_SECONDS
from helen.hearing.whisper.model import ROOT, Tokens, Tree, Whisper
from helen.hearing.whisper.search import Decoding, greedy, scores

WAKE_THRESHOLD = 0.005
"""Low, because this check stands behind it."""
NOISY_DECIBELS = 28
_NEEDS_NO_GLANCE, _SUREST_WAKE = 0.9, 0.999
# Natural logarithms of odds. These and the weights in `_weigh` were fitted on the benchmarks' `tune` split.
_WORTH_TRANSCRIBING = -24.0
_WORST_FIT = -25.0
_ENOUGH_IN_QUIET, _ENOUGH_IN_NOISE, _FAINT = -4.0, -1.5, -6.0
_CLEAR_ONSET, _NO_ONSET = 6.0, -4.0


@dataclass(frozen=True)
class Opening:
    phrase: Tokens
    """With its punctuation. Empty if the utterance did not open with it."""
    rest: Decoding
    decibels: float
    """By which the voice stands above the room."""
    sounds: Alignment
    start: Samples
    """The edge at which the rest begins."""
    faint: bool = False
    """Noise has left too little of the phrase to wake her, unless a command to one of her units follows."""


class Summons:
    def __init__(self, whisper: Whisper, phrase: str) -> None:
        self._whisper, self._phones = whisper, PhoneReader(whisper)
        self._phrase, self._name = phrase, name_in(phrase)
        greeting = phrase.removesuffix(self._name).strip().capitalize()
        leads = {"", f" {greeting}", f" {greeting},"} if greeting else {""}
        names = {self._name, self._name.capitalize(), self._name.title()}
        self._forms = sorted(whisper.tokens(f"{lead} {name}") for lead in leads for name in names)
        self._usual = whisper.tokens(f" {phrase.title()},")
        self._longest = max(map(len, self._forms))
        self._name_sounds = sounds(self._name)
        self._whole, self._headless = (
            Strings([sounds(lead) + name for lead in ("", *GREETINGS)])
            for name in (self._name_sounds, self._name_sounds[1:])
        )

    def screen(self, speech: Samples, wake_score: float) -> float:
        """The score, or 0 where a glance at the sounds shows that a transcription would be wasted."""
        if WAKE_THRESHOLD <= wake_score < _NEEDS_NO_GLANCE:
            heard = self._phones.glance(speech[: int(OPENING_SECONDS * RATE)])
            if heard and _log_odds(wake_score) + _edge(heard, self._whole).max() < _WORTH_TRANSCRIBING:
                return 0.0
        return wake_score

    def open(self, tree: Tree, speech: Samples, wake_score: float, awake: bool) -> Opening | None:
        """Whisper is given no prompt here: told what to expect, it would hear the phrase in anything."""
        # One pass over the usual spelling saves a pass for each of its tokens.
        tree.grow([(ROOT, self._whisper.opening("") + self._usual)], every=True)
        start, heard = tree.begin(), self._phones.read(tree)
        free, edge = greedy(tree, start, self._longest + 2), _edge(heard, self._whole)
        phrase, decibels, faint = self._written(free.tokens), _above_the_room(speech), False
        fit = float(edge.max())
        onset = self._onset(heard, fit)
        if onset < _NO_ONSET and not awake:
            phrase = ()
        if not phrase and wake_score >= WAKE_THRESHOLD and fit > _WORST_FIT and not self._only_mentioned(free):
            noisy = decibels < NOISY_DECIBELS
            likeliest, shortfall = self._likeliest(tree, start, free)
            evidence = _weigh(wake_score, fit, onset, shortfall, noisy)
            faint = noisy and not awake and _FAINT < evidence <= _ENOUGH_IN_NOISE
            if faint or evidence > (_ENOUGH_IN_NOISE if noisy else _ENOUGH_IN_QUIET):
                phrase = likeliest
        if not phrase:
            return Opening((), greedy(tree, start), decibels, heard, heard.quiet) if awake else None
        rest = greedy(tree, tree.begin(said=phrase))
        if rest.tokens and not words(self._whisper.text(rest.tokens[:1])):
            phrase, rest = (*phrase, rest.tokens[0]), Decoding(rest.tokens[1:], rest.scores[1:])
        return Opening(phrase, rest, decibels, heard, edge - fit, faint)

    def _onset(self, heard: Alignment, fit: float) -> float:
        """How clearly the name's first consonant was said. It tells the name from its rhymes, and Whisper adds it."""
        if self._name_sounds[:1] in VOWELS:
            return _CLEAR_ONSET / 2
        return float(np.clip(fit - _edge(heard, self._headless).max(), -_CLEAR_ONSET, _CLEAR_ONSET))

    def _written(self, tokens: Tokens) -> Tokens:
        if after_phrase(self._whisper.text(tokens), self._phrase) is None:
            return ()
        starts = (tokens[:end] for end in range(1, len(tokens) + 1))
        return next((start for start in starts if after_phrase(self._whisper.text(start), self._phrase) == ""), ())

    def _only_mentioned(self, free: Decoding) -> bool:
        """As in "I told Helen"."""
        return key(words(self._name)) in key(words(self._whisper.text(free.tokens))[2:])

    def _likeliest(self, tree: Tree, start: int, free: Decoding) -> tuple[Tokens, float]:
        """The phrase's likeliest spelling, and how far Whisper finds the phrase behind what it wrote itself."""
        likelihoods = scores(tree, start, self._forms)
        best = self._forms[int(np.argmax(likelihoods))]
        return best, sum(free.scores[: len(best)]) - float(np.logaddexp.reduce(likelihoods))


def _weigh(wake_score: float, fit: float, onset: float, shortfall: float, noisy: bool) -> float:
    return 0.6 * _log_odds(wake_score) + 0.2 * fit + 0.75 * onset - (0.4 if noisy else 1.0) * shortfall


def _edge(heard: Alignment, openings: Strings) -> Samples:
    return np.asarray(heard.after(heard.quiet, openings).max(axis=0))


def _log_odds(wake_score: float) -> float:
    score = min(wake_score, _SUREST_WAKE)
    return math.log(score / (1 - score))


def _above_the_room(speech: Samples) -> float:
    energy = np.square(speech[: len(speech) // FRAME * FRAME]).reshape(-1, FRAME).sum(axis=1)
    floor, voice = np.percentile(energy, [8, 90])
    return 10 * math.log10((voice + 1e-12) / (floor + 1e-12))
