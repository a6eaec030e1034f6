"""Confirms from the words that the wake phrase opened the utterance."""

import math
from dataclasses import dataclass

import numpy as np

from helen.gate.phrase import after_phrase, name_in
from helen.gate.words import key, words
from helen.hearing.whisper.model import ROOT, Tokens, Tree, Whisper
from helen.hearing.whisper.search import Path, greedy, scores

WAKE_THRESHOLD = 0.03
"""Low, because this check stands behind it. Each score over it costs a transcription."""
_ENOUGH = -3.0
_SUREST_WAKE = 0.999


@dataclass(frozen=True)
class Opening:
    phrase: Tokens
    """With its punctuation. Empty if the utterance did not open with it."""
    node: int
    rest: Path


class Summons:
    def __init__(self, whisper: Whisper, phrase: str) -> None:
        self._whisper, self._phrase, self._name = whisper, phrase, name_in(phrase)
        greeting = phrase.removesuffix(self._name).strip().capitalize()
        leads = {"", f" {greeting}", f" {greeting},"} if greeting else {""}
        names = {self._name, self._name.capitalize(), self._name.title()}
        self._forms = sorted(whisper.tokens(f"{lead} {name}") for lead in leads for name in names)
        self._longest = max(map(len, self._forms))

    def open(self, tree: Tree, wake_score: float, awake: bool) -> Opening | None:
        """Whisper is given no prompt here: told what to expect, it would hear the phrase in anything."""
        whisper = self._whisper
        start = tree.grow([(ROOT, whisper.opening(""))])[0][-1]
        free = greedy(tree, start, self._longest + 2)
        phrase = self._written(free.tokens) or (
            self._likely(tree, start, free, wake_score) if wake_score >= WAKE_THRESHOLD else ()
        )
        if not phrase:
            return Opening((), start, greedy(tree, start)) if awake else None
        node = tree.grow([(start, phrase)], every=True)[0][-1]
        rest = greedy(tree, node)
        if rest.tokens and not words(whisper.text(rest.tokens[:1])):
            phrase, node = (*phrase, rest.tokens[0]), tree.grow([(node, rest.tokens[:1])])[0][0]
            rest = Path(rest.tokens[1:], rest.scores[1:])
        return Opening(phrase, node, rest)

    def _written(self, tokens: Tokens) -> Tokens:
        if after_phrase(self._whisper.text(tokens), self._phrase) is None:
            return ()
        return next(
            tokens[:end]
            for end in range(1, len(tokens) + 1)
            if after_phrase(self._whisper.text(tokens[:end]), self._phrase) == ""
        )

    def _likely(self, tree: Tree, start: int, free: Path, wake_score: float) -> Tokens:
        """In noise Whisper writes something else. The wake model can outvote it, unless it is sure of what it wrote."""
        written = words(self._whisper.text(free.tokens))
        if key(words(self._name)) in key(written[2:]):
            return ()  # "I told Helen ..."
        likelihoods = scores(tree, start, self._forms)
        best = self._forms[int(np.argmax(likelihoods))]
        shortfall = float(np.logaddexp.reduce(likelihoods)) - sum(free.scores[: len(best)])
        odds = min(wake_score, _SUREST_WAKE)
        self.debug = (wake_score, float(np.logaddexp.reduce(likelihoods)), shortfall, self._whisper.text(free.tokens))
        return best if math.log(odds / (1 - odds)) + float(np.logaddexp.reduce(likelihoods)) > _ENOUGH else ()
