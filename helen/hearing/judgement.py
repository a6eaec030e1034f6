"""Weighs the best expected sentence against what Whisper wrote unprompted."""

import re
from dataclasses import dataclass

import numpy as np

from channels import lexicon
from helen.gate import cues
from helen.gate.decision import Decision
from helen.gate.words import words
from helen.hearing.phonetics import sounds
from helen.hearing.whisper.search import Decoding

# Scores are natural logarithms of probabilities. These were fitted on the benchmarks' `tune` split.
_CLEAR_TRANSCRIPT = -0.45
_MUDDLED_TRANSCRIPT = -0.75
_LEAST_SCORE = -8.0
_LEAST_MARGIN = {False: 1.5, True: 3.0}
_LEAST_CONFIDENCE = {False: -2.0, True: 1.5}
"""These two go by whether the match is an order."""
_WORTH_ASKING = {False: -12.0, True: -4.0}
"""By whether the transcript contradicts it."""
_MOST_SOUNDS_LEFT_OUT = 5
_POLITE = re.compile(r" (please|now|for me)$")
_SECOND_THOUGHTS = re.compile(r"\b(sorry|wait|actually|i mean|never mind|instead|no$)\b")


@dataclass(frozen=True)
class Match:
    """The best of the expected sentences."""

    sentence: str
    decision: Decision
    score: float
    margin: float
    """Over the best that means something else."""

    @property
    def confidence(self) -> float:
        return self.score + 1.5 * self.margin


def accounts_for(sentence: str, transcript: str) -> bool:
    """Whisper gives good odds to a sentence that simply stops early, and what is left out may be a correction."""
    offered, written = (_POLITE.sub("", " ".join(words(text))) for text in (sentence, transcript))
    if set(_SECOND_THOUGHTS.findall(written)) - set(_SECOND_THOUGHTS.findall(offered)):
        return False
    return len(sounds(lexicon.respell(sentence))) >= len(sounds(written)) - _MOST_SOUNDS_LEFT_OUT


def _orders(decision: Decision) -> bool:
    return any(request.action for request in decision.requests)


def choose(text: str, decision: Decision, path: Decoding, match: Match | None, one_word: bool) -> tuple[str, bool]:
    """The transcript or the match, and whether it is in doubt. An order needs more evidence than a question does."""
    mean, total = float(np.mean(path.scores)), sum(path.scores)
    as_written = text, mean < _MUDDLED_TRANSCRIPT or not path.ended or (_orders(decision) and mean < _CLEAR_TRANSCRIPT)
    if match is None:
        return as_written
    meant, orders = match.decision, _orders(match.decision)
    if decision.requests and (meant.verb, meant.unit) == (decision.verb, decision.unit):
        return text, orders and match.margin < _LEAST_MARGIN[False]
    says_more = decision.requests and (decision.left or len(words(text)) > len(words(match.sentence)) + 1)
    if says_more or (orders and _forbids_repair(text)):
        return as_written
    if not (meant.requests and meant.unit):
        wins = match.score > max(total - 3, _LEAST_SCORE) and match.margin > _LEAST_MARGIN[False]
        return (match.sentence, False) if wins else (text, as_written[1] or _orders(decision))

    # One clearly heard word where the name goes is most likely a name that she does not know.
    contradicted = mean > _CLEAR_TRANSCRIPT and match.score < total - (1.5 if one_word else 4.0)
    if not contradicted and match.confidence > _LEAST_CONFIDENCE[orders] and match.margin > _LEAST_MARGIN[orders]:
        return match.sentence, False
    if match.confidence > _WORTH_ASKING[contradicted]:
        return match.sentence, True
    return text, as_written[1] or _orders(decision)


def _forbids_repair(text: str) -> bool:
    """No repair may make an order by dropping a negation, a condition or a report."""
    plain = " ".join(words(text))
    return any(
        pattern.search(plain) for pattern in (cues.NEGATED, cues.CONDITIONAL, cues.REPORTED)
    ) or plain.startswith(("should", "did", "how", "why"))
