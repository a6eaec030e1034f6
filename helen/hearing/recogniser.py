"""Turns an utterance into the sentence that was meant, or says that it is in doubt.

Whisper first transcribes with no prompt, which is the only unbiased account of the sound. Where that is not a clear
command, it is given the names, and the expected sentences are searched. One of those replaces the transcript only if
it wins by enough against the transcript, the other names, names that are not the owner's, and non-orders.
"""

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from channels.sound import Samples
from helen.gate import cues
from helen.gate.decision import Decision, Route
from helen.gate.gate import Context, Gate
from helen.gate.words import key, words
from helen.hearing.expectations import SLOT, Expectations
from helen.hearing.judgement import Match, accounts_for, choose
from helen.hearing.listener import Heard, Shape
from helen.hearing.summons import NOISY_DECIBELS, Opening, Summons
from helen.hearing.whisper.model import ROOT, Tree, Whisper
from helen.hearing.whisper.search import Decoding, expected
from units.action import Tier
from units.catalogue import Verb

_CLEAR_TOKEN, _CLEAR_YES, _CLEAR_YEAH = -1.0, -0.8, -0.15
"""Natural logarithms of a token's probability."""
_LOUD_ROOM_DECIBELS = 22
_STRANGER = -2.0
"""The owner names one of their own units more often than other software."""
_SAME_SOUND = 90.0
_RIVAL_SOUND = 65.0
_FULL_MARGIN = 7.0
_PROMPTED_NAMES = {False: 16, True: 48}
"""On the first look and on the second. Each name costs a millisecond."""
_LONGEST_EXPECTED_WORDS = 10
_UNFINISHED = re.compile(
    rf"(^| )(and|or|the|no|sorry|but|mean|wait|actually|of|to|(can|could) you"
    rf"|{'|'.join(cues.HESITATIONS)})$|^(is|please|check)$"
)


class WhisperRecogniser:
    def __init__(
        self, whisper: Whisper, summons: Summons, expectations: Expectations, gate: Gate, context: Callable[[], Context]
    ) -> None:
        self._whisper, self._summons, self._expectations = whisper, summons, expectations
        self._gate, self._context = gate, context

    def __call__(self, speech: Samples, wake_score: float, awake: bool, thorough: bool) -> Heard | None:
        tree = self._whisper.listen(speech)
        opening = self._summons.open(tree, speech, wake_score, awake)
        if opening is None:
            return None
        text = self._whisper.text(opening.rest.tokens)
        if not words(text):
            return Heard("", Shape.PHRASE, addressed=True) if opening.phrase and not opening.faint else None
        text, doubtful = self._read(tree, opening, text, thorough)
        decision = self._decide(text)
        if opening.faint and not (decision.requests and decision.unit):
            return None
        # A loud room swallows the start of "restart" and the end of "stop", and either leaves "start".
        doubtful |= decision.verb == Verb.START and decision.tier is Tier.T2 and opening.decibels < _LOUD_ROOM_DECIBELS
        return Heard(text, self._shape(text), bool(opening.phrase), doubtful)

    def _decide(self, text: str) -> Decision:
        return self._gate.decide(text, self._context())

    def _shape(self, text: str) -> Shape:
        decision = self._decide(text)
        if decision.route is Route.CONFIRM or decision.rule in ("no", "stop"):
            return Shape.OTHER
        if decision.rule == "no name" or _UNFINISHED.search(" ".join(words(text))):
            return Shape.UNFINISHED
        return Shape.WHOLE if decision.requests and not decision.requests[-1].topic else Shape.OTHER

    def _read(self, tree: Tree, opening: Opening, text: str, thorough: bool) -> tuple[str, bool]:
        path, decision = opening.rest, self._decide(text)
        answers_her = decision.requests and self._context().question and len(words(text)) < 3
        if decision.route is Route.CONFIRM:
            # Noise turns other short words into "yeah" and "sure" far more readily than into "yes".
            easily_mistaken = opening.decibels < NOISY_DECIBELS and len(words(text)) == 1 and words(text) != ("yes",)
            needed = _CLEAR_YEAH if easily_mistaken else _CLEAR_YES
            return text, not path.ended or self._weakest_word(path, "") < (
                needed if len(words(text)) == 1 else 2 * needed
            )
        if decision.rule in ("no", "stop") or answers_her:
            return text, not path.ended

        frame, strange = _with_slot(text, decision)
        nearest = self._expectations.sounding_like(strange or text.partition(" ")[2] or text)
        name, alike = next(iter(nearest.items()))
        if (
            path.ended
            and self._weakest_word(path, strange or (decision.unit.name if decision.unit else "")) > _CLEAR_TOKEN
        ):
            if decision.requests or decision.route is Route.NEVER:
                return text, False
            if frame and alike >= _SAME_SOUND and list(nearest.values())[1] < alike:
                return frame.replace(SLOT, name.text), False

        rivals = [other for other, likeness in nearest.items() if other.unit is None and likeness >= _RIVAL_SOUND][:3]
        match = None
        if frame or len(words(text)) <= _LONGEST_EXPECTED_WORDS or not path.ended:
            match = self._search(
                tree, opening, self._expectations.prompt(text, rivals, _PROMPTED_NAMES[thorough]), frame, thorough
            )
        return choose(text, decision, path, match, one_word=bool(frame) and len(strange.split()) == 1)

    def _weakest_word(self, path: Decoding, name: str) -> float:
        """Leaves out the name, which Whisper is always unsure how to spell, and the punctuation."""
        pieces = (
            (key(words(self._whisper.text([token]))), score)
            for token, score in zip(path.tokens, path.scores, strict=False)
        )
        return min((score for piece, score in pieces if piece not in key(words(name))), default=0.0)

    def _search(self, tree: Tree, opening: Opening, prompt: str, frame: str | None, thorough: bool) -> Match | None:
        expectations = self._expectations
        node = tree.grow([(ROOT, self._whisper.opening(prompt) + opening.phrase)])[0][-1]
        frames = [expectations.frames, *([expectations.frames_of([frame])] if frame else [])]
        width, depth = (24, 16) if thorough else (8, 10)
        found = expected(tree, node, frames, expectations.names, width, sum(opening.rest.scores) - depth, _FULL_MARGIN)

        meanings: dict[object, list[Match]] = defaultdict(list)
        decided: dict[str, Decision] = {}
        written = self._whisper.text(opening.rest.tokens) if opening.rest.ended else ""
        # The transcript's own frame may be one of the expected ones too, and must not count twice.
        for result in {round(result.score, 4): result for result in found}.values():
            sentence = result.frame.replace(SLOT, result.name.text) if result.name else result.frame
            if not accounts_for(sentence, written):
                continue
            decision = decided[sentence] = decided.get(sentence) or self._decide(sentence)
            meaning = decision.route, decision.verb, result.name and (result.name.unit or result.name.text)
            meanings[meaning].append(
                Match(sentence, decision, result.score + _STRANGER * bool(result.name and not result.name.unit), 0)
            )
        ranked = sorted(
            ((float(np.logaddexp.reduce([match.score for match in group])), group[0]) for group in meanings.values()),
            key=lambda pair: -pair[0],
        )
        if not ranked:
            return None
        score, best = ranked[0]
        return Match(
            best.sentence,
            best.decision,
            score,
            min(score - ranked[1][0], _FULL_MARGIN) if ranked[1:] else _FULL_MARGIN,
        )


def _with_slot(text: str, decision: Decision) -> tuple[str | None, str]:
    """The sentence with a slot in place of a name that the gate did not know, and that name as it was written."""
    pattern = r"[\W_]*".join(map(re.escape, decision.target.replace(" ", "")))
    place = decision.rule in ("no such name", "near miss") and re.search(
        rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE
    )
    return (f"{text[: place.start()]}{SLOT}{text[place.end() :]}", place[0]) if place else (None, "")
