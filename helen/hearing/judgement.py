"""Weighs the best expected sentence against what Whisper wrote unprompted."""

import re
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from helen.gate import cues
from helen.gate.decision import Decision
from helen.gate.words import words
from helen.hearing.expectations import Candidate
from helen.hearing.phonetics import sounds
from helen.hearing.whisper.search import Decoding

# Natural logarithms of probabilities. These and the weights in `Match` were fitted on the benchmarks' `tune` split.
_SURE_TRANSCRIPT, _CLEAR_TRANSCRIPT, _MUDDLED_TRANSCRIPT = -0.2, -0.45, -0.75
_ENOUGH_TO_READ, _ENOUGH_IN_QUIET, _ENOUGH_IN_NOISE = 0.0, 1.6, 2.4
_READ_MARGIN, _ORDER_MARGIN, _NOISY_REPAIR_MARGIN = 2.5, 4.5, 8.0
_WORTH_ASKING = -4.0
_OTHER_WORD_SOUNDS = 3
"""A word this far from the name, of which Whisper is sure, is no misspelling of it."""
_STUBBORN = -8.0
"""Nor is one that is a sound nearer, if Whisper holds to it by this much even when it is told the name."""
_SECOND_THOUGHTS = re.compile(r"\b(sorry|wait|actually|i mean|never mind|instead|no$)\b")


@dataclass(frozen=True)
class Match:
    """The best of the expected sentences."""

    candidate: Candidate
    decision: Decision
    fit_lead: float
    odds_lead: float
    """The two witnesses', over the words that Whisper wrote freely. Those may be a name that she does not know."""
    margin: float
    """Over the best expected sentence that means something else."""
    noisy: bool
    """Noise hides the very sounds that tell two names apart."""

    @property
    def evidence(self) -> float:
        """Roughly the log odds that it was said. A long name has fewer others that sound like it."""
        said = self.candidate
        return (
            0.2 * (said.fit - said.frame_fit)
            + 0.04 * min(self.fit_lead, 4)
            + 0.13 * min(max(self.odds_lead, -8), 4)
            + 0.13 * min(self.margin, 14)
            + 0.6 * min(len(sounds(said.way or said.sentence)), 9)
            - 1.6
        )

    @property
    def contradicted(self) -> bool:
        """Both witnesses prefer another name, however like this one it is."""
        return self.fit_lead < -8 and self.odds_lead < -3


def accounts_for(sentence: str, transcript: str) -> bool:
    """A correction is short, so a sentence can leave it out and still fit well."""
    offered, written = (set(_SECOND_THOUGHTS.findall(" ".join(words(text)))) for text in (sentence, transcript))
    return written <= offered


def orders(decision: Decision) -> bool:
    return any(request.action for request in decision.requests)


def agrees(text: str, decision: Decision, candidate: Candidate, meant: Decision) -> bool:
    """Whether Whisper wrote the same command unprompted, or words that sound just the same."""
    if decision.requests:
        return (meant.verb, meant.unit) == (decision.verb, decision.unit)
    return bool(candidate.name) and sounds(" ".join(words(text))) == sounds(" ".join(words(candidate.as_said)))


def choose(text: str, decision: Decision, path: Decoding, match: Match | None) -> tuple[str, bool]:
    """The transcript or the match, and whether it is in doubt. An order needs more evidence than a question does."""
    mean = float(np.mean(path.scores))
    muddled = mean < (_CLEAR_TRANSCRIPT if orders(decision) else _MUDDLED_TRANSCRIPT) or not path.ended
    if match is None:
        return text, muddled
    sentence, is_order = match.candidate.sentence, orders(match.decision)
    stands_out = match.margin > (_ORDER_MARGIN if is_order else _READ_MARGIN)
    if agrees(text, decision, match.candidate, match.decision):
        return text if decision.requests else sentence, not stands_out
    if is_order and match.noisy:
        stands_out = match.margin > _NOISY_REPAIR_MARGIN
    says_more = decision.requests and (decision.left or len(words(text)) > len(words(sentence)) + 1)
    name_to_come = decision.rule == "no name" and match.fit_lead < 0
    if says_more or name_to_come or (is_order and _forbids_repair(text, match)):
        return text, muddled
    apart = Levenshtein.distance(*(sounds(" ".join(words(each))) for each in (text, match.candidate.as_said)))
    other_word = mean > _SURE_TRANSCRIPT and apart >= _OTHER_WORD_SOUNDS - (match.odds_lead < _STUBBORN)
    contradicted = match.contradicted or other_word
    enough = (_ENOUGH_IN_NOISE if match.noisy else _ENOUGH_IN_QUIET) if is_order else _ENOUGH_TO_READ
    if match.evidence > enough and stands_out and not (is_order and contradicted):
        # Two witnesses who name two different orders have not agreed on either.
        return sentence, is_order and orders(decision) and not muddled
    if match.evidence > _WORTH_ASKING and match.decision.requests and match.decision.unit:
        return sentence, True
    return text, muddled or (orders(decision) and match.evidence > _WORTH_ASKING)


def _forbids_repair(text: str, match: Match) -> bool:
    """No repair may make an order by dropping a negation, a condition or a report."""
    name = " ".join(words(match.candidate.way))
    plain = re.sub(rf"\b{re.escape(name)}\b", "", " ".join(words(text)))
    if cues.NEGATED.search(plain) or plain.startswith(("should", "did", "how", "why")):
        return True
    # Whisper can make such a word out of a name, as in "stop minute flux". Then both witnesses prefer the name.
    misspelt = match.fit_lead > 0 and match.odds_lead > 0
    return not misspelt and bool(cues.CONDITIONAL.search(plain) or cues.REPORTED.search(plain))
