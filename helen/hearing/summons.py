"""Confirms that the wake phrase opened the utterance. The wake model, the sounds and Whisper's words all have a say."""

import math
from dataclasses import dataclass

import numpy as np

from channels.sound import RATE, Samples
from helen.gate.phrase import GREETINGS, after_phrase, name_in
from helen.gate.words import key, words
from helen.hearing.phones.alignment import Alignment, Strings
from helen.hearing.phones.reader import PhoneReader
from helen.hearing.phonetics import sounds
from helen.hearing.vad import FRAME
from helen.hearing.wake import OPENING_SECONDS
from helen.hearing.whisper.model import ROOT, Tokens, Tree, Whisper
from helen.hearing.whisper.search import Decoding, greedy, scores

WAKE_THRESHOLD = 0.005
"""Low, because this check stands behind it."""
NOISY_DECIBELS = 28
_NEEDS_NO_GLANCE, _SUREST_WAKE = 0.9, 0.999
# Natural logarithms of odds. These and the weights in `_weigh` were fitted on the benchmarks' `tune` split.
_WORTH_TRANSCRIBING = {True: -14.0, False: -24.0}
"""By whether the name opens with a breath. Such a name needs clearer sounds in the end."""
_WORST_FIT = -25.0
_ENOUGH = {False: (0.0, -2.5), True: (-2.0, -6.5)}
"""To wake her, and to count as faint, by whether the room is noisy."""
_CLEAR_ONSET = 6.0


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
    """Too little of the phrase was heard to wake her, unless a command to one of her units follows."""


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
        self._is_breathed = sounds(self._name).startswith("h")
        self._whole, self._headless = (
            Strings([sounds(lead) + name for lead in ("", *GREETINGS)])
            for name in (sounds(self._name), sounds(self._name)[1:])
        )

    def screen(self, speech: Samples, wake_score: float) -> float:
        """The score, or 0 where a glance at the sounds shows that a transcription would be wasted."""
        if WAKE_THRESHOLD <= wake_score < _NEEDS_NO_GLANCE:
            heard = self._phones.glance(speech[: int(OPENING_SECONDS * RATE)])
            least = _WORTH_TRANSCRIBING[self._is_breathed] - _log_odds(wake_score)
            if heard and _edge(heard, self._whole).max() < least:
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
        if not (phrase and awake):
            spelling, shortfall = (phrase, 0.0) if phrase else self._likeliest(tree, start, free)
            possible = phrase or (wake_score >= WAKE_THRESHOLD and fit > _WORST_FIT and not self._only_mentioned(free))
            noisy = decibels < NOISY_DECIBELS
            evidence = self._weigh(heard, wake_score, fit, shortfall, noisy) if possible else -math.inf
            enough, least = _ENOUGH[noisy] if self._is_breathed else (0.0, 0.0)
            faint = not awake and least < evidence <= enough
            phrase = spelling if faint or evidence > enough else ()
        if not phrase:
            return Opening((), greedy(tree, start), decibels, heard, heard.quiet) if awake else None
        rest = greedy(tree, tree.begin(said=phrase))
        if rest.tokens and not words(self._whisper.text(rest.tokens[:1])):
            phrase, rest = (*phrase, rest.tokens[0]), Decoding(rest.tokens[1:], rest.scores[1:])
        return Opening(phrase, rest, decibels, heard, edge - fit, faint)

    def _weigh(self, heard: Alignment, wake_score: float, fit: float, shortfall: float, noisy: bool) -> float:
        """`shortfall` is 0 if Whisper wrote the phrase itself."""
        if not self._is_breathed:
            return 0.5 * _log_odds(wake_score) + 0.2 * fit - 0.3 * shortfall + 3 * (not shortfall) + 5.5
        # A breath is all that tells "Helen" from "Ellen", and Whisper adds it, so the sounds must show it.
        onset = float(np.clip(fit - _edge(heard, self._headless).max(), -_CLEAR_ONSET, _CLEAR_ONSET))
        return 0.35 * _log_odds(wake_score) + 0.14 * fit - (0.4 if noisy else 0.7) * shortfall + 0.8 * onset - 3.5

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


def _edge(heard: Alignment, openings: Strings) -> Samples:
    return np.asarray(heard.after(heard.quiet, openings).max(axis=0))


def _log_odds(wake_score: float) -> float:
    score = min(max(wake_score, 1 - _SUREST_WAKE), _SUREST_WAKE)
    return math.log(score / (1 - score))


def _above_the_room(speech: Samples) -> float:
    energy = np.square(speech[: len(speech) // FRAME * FRAME]).reshape(-1, FRAME).sum(axis=1)
    floor, voice = np.percentile(energy, [8, 90])
    return 10 * math.log10((voice + 1e-12) / (floor + 1e-12))
