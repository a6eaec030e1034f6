"""Sorts one sentence into a route. The first of these that applies decides:

1. It is too long, or empty.
2. It is a whole, plain yes.
3. It asks for something that is never done.
4. The grammar accounts for every word. This is the only way to a proposal.
5. It is one of the leftovers: a refusal, a question back, or talk.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from channels.phrases import Phrase
from channels.text import one_line
from helen.gate import clauses, cues, english, leftovers
from helen.gate.decision import Decision, Intent, Question, Route, ask, handle, never
from helen.gate.grammar import Grammar, Piece
from helen.gate.hints import hinted
from helen.gate.names import Names
from helen.gate.phrase import DEFAULT_PHRASE, after_phrase, name_in
from helen.gate.slots import SentenceSlots
from helen.gate.words import Words, words
from units.catalogue import Catalogue, Unit, Verb

MAX_SENTENCE_CHARACTERS = 1000
_STUTTERED = {"the", "my", "is", "restart", "start", "stop", "can", "you"}


@dataclass(frozen=True)
class Context:
    """What the dialogue so far lends to a sentence. It can supply a name, and never a tier."""

    subject: Unit | None = None
    previous: Intent | None = None
    question: Question | None = None
    confirming: bool = False


FRESH = Context()


def templates(intents: Iterable[Intent]) -> dict[str, list[str]]:
    """A question about an action is written once with <VERB>, and stands for each verb."""
    result: dict[str, list[str]] = {}
    for intent in intents:
        for sentence in intent.sentences:
            for verb in Verb if "<VERB>" in sentence else (None,):
                result.setdefault(clauses.label(intent, verb), []).append(sentence.replace("<VERB>", f"<{verb}>"))
    return result


class Gate:
    def __init__(
        self,
        intents: Sequence[Intent],
        catalogue: Catalogue,
        phrase: str = DEFAULT_PHRASE,
        not_orders: Iterable[str] = (),
    ) -> None:
        self.names = Names(catalogue)
        self._phrase, self._own_name = phrase, words(name_in(phrase))
        self._intents = {intent.name: intent for intent in intents}
        self._grammar = Grammar({**templates(intents), **english.STRUCTURE}, english.RULES)
        self._yes = Grammar({"yes": english.YES}, english.RULES)
        self._never = Grammar(english.NEVER, english.RULES)
        self._not_orders = [" ".join(words(text)) for text in (*cues.LOOKS_LIKE_AN_ORDER, *not_orders)]

    def decide(self, text: str, context: Context = FRESH, doubtful: bool = False) -> Decision:
        """`doubtful` is for speech that may have been misheard. It gets a question."""
        if len(text) > MAX_SENTENCE_CHARACTERS:
            return Decision(Route.UNWIRED, "too long", heard=one_line(text[:80]), phrase=Phrase.TOO_LONG)
        text = one_line(text)
        rest = after_phrase(text, self._phrase)
        heard = text if rest is None else rest
        decision = self._decide(_fluent(words(heard)), context)
        return replace(_in_doubt(decision, context) if doubtful else decision, heard=heard)

    def _decide(self, sentence: Words, context: Context) -> Decision:
        if not sentence:
            return Decision(Route.CLARIFY, "nothing said", phrase=Phrase.NOT_CAUGHT)
        slots = SentenceSlots(sentence, self.names, self._own_name)
        question = context.question
        if any(piece.end == len(sentence) for piece in self._yes.at(sentence, 0, slots)):
            if question is None:
                return Decision(Route.CONFIRM, "yes")
            if len(question.candidates) == 1:
                return handle(replace(question.request, unit=question.candidates[0]))
            return ask("yes names no unit", question.request, question.candidates)
        if question and (unit := self._answer(sentence, question)):
            return handle(replace(question.request, unit=unit))

        pieces = self._grammar.cover(sentence, slots) or []
        if not pieces and (plainer := tuple(word for word in sentence if word not in cues.SOFTENERS)) != sentence:
            retried = self._decide(plainer, context)
            if retried.requests:
                return retried
        gathered = clauses.gather(pieces, self._intents, context.previous)
        if not isinstance(gathered, list):
            decision = gathered
        elif _only_says_stop(gathered, context):
            decision = Decision(Route.CANCEL, "stop")
        else:
            decision = clauses.settle(gathered, self.names, context.subject)

        opening = self._opening_fillers(sentence, slots)
        decision = self._forbidden(sentence, opening, slots, pieces if decision else [], decision) or decision
        guessed = any(piece.label == "remark" or "name" in piece.slots for piece in pieces)
        if decision and guessed and decision.verb == "status" and decision.route is not Route.CLARIFY:
            # "How is atlas doing for memory?" is more than a status with words left over.
            decision = handle(read) if (read := hinted(sentence[opening:], self._intents, self.names)) else decision
        if decision is None:
            anywhere = (piece for start in range(len(sentence)) for piece in self._grammar.at(sentence, start, slots))
            decision = leftovers.decide(sentence, opening, anywhere, self._intents, self.names, context.subject)
        if decision.route is Route.UNWIRED and any(
            f" {text} " in f" {' '.join(sentence)} " for text in self._not_orders
        ):
            return leftovers.talk(sentence, self.names, "only looks like an order")
        return decision

    def _opening_fillers(self, sentence: Words, slots: SentenceSlots) -> int:
        start = 0
        while ends := [p.end for p in self._grammar.at(sentence, start, slots) if p.label in ("filler", "and")]:
            start = max(ends)
        return start

    def _forbidden(
        self, sentence: Words, opening: int, slots: SentenceSlots, pieces: Sequence[Piece], decision: Decision | None
    ) -> Decision | None:
        # Words that the grammar has explained are innocent: "reboot Plex", or a job called "prune snapshots".
        innocent = {
            index
            for piece in pieces
            if piece.label not in ("lead", "remark")
            and not {"name", "elsewhere"} & piece.slots.keys()
            and (piece.slots or piece.end - piece.start > 2)
            for index in range(piece.start, piece.end)
        }
        nearly = decision is not None and decision.question is not None and bool(decision.question.candidates)
        for start in range(len(sentence)):
            if start in innocent:
                continue
            for piece in self._never.at(sentence, start, slots):
                if (piece.label == "reboot" and nearly) or not leftovers.is_asked_of_her(sentence[opening:start]):
                    continue
                unit = next((unit for at, _, unit in self.names.units.within(sentence) if at >= start), None)
                return never(
                    f"never: {piece.label}", sentence[start], unit, leftovers.target(sentence[start + 1 :], unit)
                )
        return None

    def _answer(self, sentence: Words, question: Question) -> Unit | None:
        """The unit that a reply to "which?" picks, if it is such a reply."""
        text = re.sub(r"^((no|yes|sorry|i meant?|the|one|on|it is) )+|( (one|please|thanks))+$", "", " ".join(sentence))
        answer, candidates = tuple(text.split()), question.candidates
        for end, unit in self.names.units.at(answer, 0):
            if end == len(answer):
                return unit
        if text in cues.ORDINALS and len(candidates) > max(cues.ORDINALS[text], 1):
            return candidates[cues.ORDINALS[text]]
        hosts = [host for end, host in self.names.hosts.at(answer, 0) if end == len(answer)]
        picked = [unit for unit in candidates if unit.host in hosts or unit in self.names.containing(answer)]
        return picked[0] if len(picked) == 1 else None


def _in_doubt(decision: Decision, context: Context) -> Decision:
    if decision.route is Route.CONFIRM and context.confirming:
        return Decision(Route.CLARIFY, "not clearly a yes", phrase=Phrase.YES_OR_NO)
    if decision.requests and decision.unit:
        return ask("not heard clearly", decision.requests[-1], (decision.unit,))
    if decision.question or decision.route is Route.CANCEL:
        return decision
    return Decision(Route.CLARIFY, "not heard clearly", phrase=Phrase.NOT_CAUGHT)


def _fluent(sentence: Words) -> Words:
    kept = [word for word in sentence if word not in cues.HESITATIONS]
    return tuple(
        word for word, before in zip(kept, ["", *kept], strict=False) if word != before or word not in _STUTTERED
    )


def _only_says_stop(gathered: Sequence[clauses.Clause], context: Context) -> bool:
    """ "Stop" alone is a no. So is "stop it", unless it can only mean the unit just spoken of."""
    vague = context.confirming or context.subject is None
    return all(c.intent.change is Verb.STOP and (not c.named or ("it" in c.slots and vague)) for c in gathered)
