"""Turns an utterance into the sentence that was meant, or says that it is in doubt.

There are two witnesses. Whisper transcribes with no prompt, and leans towards common words. The phone model knows no
words, and says how well each expected sentence fits the sounds. Where they agree, that is the sentence. Otherwise the
best fits are put to Whisper, and one replaces the transcript only if it wins by enough.
"""

import re
from collections.abc import Callable

from channels.sound import Samples
from helen.gate import cues
from helen.gate.decision import Decision, Route
from helen.gate.gate import Context, Gate
from helen.gate.words import words
from helen.hearing import assent, rescoring
from helen.hearing.expectations import Expectations
from helen.hearing.judgement import agrees, choose, orders
from helen.hearing.listener import Heard, Shape
from helen.hearing.summons import Opening, Summons
from helen.hearing.whisper.model import Tree, Whisper
from helen.hearing.whisper.search import weakest_word

_CLEAR_TOKEN = -1.0
"""The natural logarithm of a token's probability."""
_NOTHING_SAID = -1.0
_LONGEST_EXPECTED_WORDS = 14
_NO_BEFORE_A_VERB = re.compile(rf"^(please )?(no|nope|nah) ({'|'.join(cues.CHANGES)})\b")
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

    def __call__(self, speech: Samples, wake_score: float, awake: bool) -> Heard | None:
        tree = self._whisper.listen(speech)
        opening = self._summons.open(tree, speech, wake_score, awake)
        if opening is None:
            return None
        text = self._whisper.text(opening.rest.tokens)
        # Whisper makes a "no" of a clatter or a dying echo, in which there is no speech sound at all.
        if not words(text) or opening.sounds.fits(opening.start, [""])[0] > _NOTHING_SAID:
            return Heard("", Shape.PHRASE, addressed=True) if opening.phrase and not opening.faint else None
        text, doubtful = self._read(tree, opening, _once(text), speech)
        decision = self._decide(text)
        if opening.faint and not (decision.requests and decision.unit):
            return None
        doubtful |= orders(decision) and self._may_be_forbidding(text)
        return Heard(text, self._shape(text), bool(opening.phrase), doubtful)

    def _may_be_forbidding(self, text: str) -> bool:
        """With no question to correct, the "no" of "no, stop Plex" may be all that was heard of "never" or "don't"."""
        context = self._context()
        return bool(_NO_BEFORE_A_VERB.search(" ".join(words(text)))) and not (context.confirming or context.question)

    def _decide(self, text: str) -> Decision:
        return self._gate.decide(text, self._context())

    def _shape(self, text: str) -> Shape:
        decision = self._decide(text)
        if decision.route is Route.CONFIRM or _says_no(decision):
            return Shape.OTHER
        if decision.rule == "no name" or _UNFINISHED.search(" ".join(words(text))):
            return Shape.UNFINISHED
        return Shape.WHOLE if decision.requests and not decision.requests[-1].topic else Shape.OTHER

    def _read(self, tree: Tree, opening: Opening, text: str, speech: Samples) -> tuple[str, bool]:
        path, decision = opening.rest, self._decide(text)
        answers_her = decision.requests and self._context().question and len(words(text)) < 3
        if self._confirms(text) if answers_her else decision.route is Route.CONFIRM:
            return text, not assent.is_sure(self._whisper, speech, opening, text, self._confirms)
        if path.ended and (_says_no(decision) or answers_her):
            return text, False

        name = decision.unit.name if decision.unit else ""
        clear = path.ended and weakest_word(self._whisper, path, name) > _CLEAR_TOKEN
        if clear and (decision.route is Route.NEVER or (decision.requests and not orders(decision))):
            return text, False

        if path.ended and len(words(text)) > _LONGEST_EXPECTED_WORDS:
            return choose(text, decision, path, None)
        # A transcript that never ended has gone round in a loop.
        written = text if path.ended else " ".join(text.split()[:_LONGEST_EXPECTED_WORDS])
        fitting = self._expectations.fitting(opening.sounds, opening.start, written)
        rivals = rescoring.shortlist(fitting, self._decide, written)
        if rescoring.unrivalled(rivals) and agrees(text, decision, *rivals[0]):
            return text if decision.requests else rivals[0][0].sentence, False
        return choose(text, decision, path, rescoring.best(tree, opening, rivals, written) if rivals else None)

    def _confirms(self, text: str) -> bool:
        return self._gate.decide(text).route is Route.CONFIRM


def _says_no(decision: Decision) -> bool:
    """The route matters, since an order to stop a unit has the rule "stop" too."""
    return decision.route is Route.CANCEL and decision.rule in ("no", "stop")


def _once(text: str) -> str:
    """In a short window Whisper may write the whole sentence twice, with the wake phrase between."""
    twice = re.fullmatch(r"(.{8,}[.?!])(?: \S+){0,2} \1", text, re.IGNORECASE)
    plain = " ".join(words(text))
    return twice[1] if twice and not (cues.NEGATED.search(plain) or cues.CONDITIONAL.search(plain)) else text
