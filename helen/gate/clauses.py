"""Reads a sentence that the grammar covers whole: corrections, lists of names, "it", and more than one order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from channels.phrases import Phrase
from helen.gate.decision import Decision, Intent, Request, Route, ask, handle
from helen.gate.grammar import Piece
from helen.gate.names import Names
from helen.gate.words import Words
from units.action import Tier
from units.catalogue import Unit, Verb

_NAMING = ("unit", "units", "name", "it")
_MOST_READS = 5


def _names_one(slots: Mapping[str, object]) -> bool:
    return any(slot in slots for slot in _NAMING)


@dataclass(frozen=True)
class Clause:
    intent: Intent
    slots: Mapping[str, object]
    mentions: Verb | None = None
    rivals: tuple[Unit, ...] = ()
    """Named with it, where only one can be meant."""

    @property
    def named(self) -> bool:
        return _names_one(self.slots)

    @property
    def unit(self) -> Unit | None:
        return cast(Unit | None, self.slots.get("unit") or self.slots.get("units"))

    @property
    def request(self) -> Request:
        """With the unit that was named outright, if one was."""
        slots: Mapping[str, Any] = self.slots
        host, topic = slots.get("host") or slots.get("hosts"), slots.get("topic", "")
        return Request(self.intent, self.unit, host, topic, self.mentions, slots.get("duration"), slots.get("period"))


def label(intent: Intent, mentions: Verb | None) -> str:
    return f"{intent.name}:{mentions or ''}"


class _NonsenseError(Exception):
    """The pieces each make sense, and the sentence does not."""


class _Gathering:
    def __init__(self, pieces: Sequence[Piece], intents: Mapping[str, Intent], previous: Intent | None) -> None:
        self._intents, self._previous = intents, previous
        self._is_a_list = any(piece.label == "and name" for piece in pieces)
        self.clauses: list[Clause] = []
        self.seen: list[str] = []
        self.retracted = self._correcting = False

    def take(self, piece: Piece) -> None:
        kind = piece.label.partition(":")[0]
        if kind in self._intents:
            self._request(piece)
        elif kind in ("retraction", "veto", "correction"):
            self.retracted, self._correcting = self.retracted or kind != "correction", True
            if _names_one(piece.slots):
                self._name(piece)
        elif kind in ("negation", "not name"):
            units = [clause.unit for clause in self.clauses]
            corrects = self._correcting and kind == "negation"
            if units and (corrects or "it" in piece.slots or piece.slots.get("unit") in units):
                self.retracted = self._correcting = True
        elif kind in ("lead", "remark"):
            self._aside(piece)
        elif kind != "and":
            self._name(piece)
        self.seen.append(kind)

    def _request(self, piece: Piece) -> None:
        kind, _, mentions = piece.label.partition(":")
        intent, slots = self._intents[kind], piece.slots
        # "Don't restart this and stop that" forbids both.
        if "veto" in self.seen or self.seen[-2:] == ["negation", "and"] or "negation" in self.seen[1:][-1:]:
            raise _NonsenseError
        taken_back = self.clauses.pop() if self._correcting and self.clauses else None
        earlier = next((c for c in (taken_back, *reversed(self.clauses)) if c and c.named), None)
        if earlier and ("it" in slots or (not _names_one(slots) and taken_back and intent.change)):
            slots = earlier.slots
        elif self.seen[-1:] == ["lead"] and ("it" in slots or (not _names_one(slots) and piece.end - piece.start < 3)):
            raise _NonsenseError  # "I need more time" does not ask for the time.
        self.clauses.append(Clause(intent, slots, Verb(mentions) if mentions else None))
        self.retracted = self._correcting = False

    def _aside(self, piece: Piece) -> None:
        last = self.clauses[-1] if self.clauses else None
        if piece.label == "lead":
            misplaced = last is not None and bool(piece.slots)
        else:
            misplaced = last is None or (last.intent.needs_unit and not last.named)
        # One of each at most: in a chain of them, a time or a condition could fall between two.
        if misplaced or piece.label in self.seen:
            raise _NonsenseError

    def _name(self, piece: Piece) -> None:
        """A name with no verb of its own."""
        last, unit = self.clauses[-1] if self.clauses else None, cast(Unit | None, piece.slots.get("unit"))
        if self.seen[-1:] in (["negation"], ["not name"]) and (last is None or piece.label != "name"):
            raise _NonsenseError
        if last is None:
            # "And Plex?" repeats a question. It never repeats an order.
            if unit is None or self._previous is None or self._previous.change or not self._previous.needs_unit:
                raise _NonsenseError
            self.clauses.append(Clause(self._previous, piece.slots))
        elif not last.intent.needs_unit:
            raise _NonsenseError
        elif not last.named or self.retracted or (self._correcting and piece.label != "and name"):
            self.clauses[-1] = replace(last, slots=piece.slots, rivals=())
        elif piece.label == "and name" or (piece.label == "name" and self._is_a_list):
            self.clauses.append(replace(last, slots=piece.slots))
        elif unit:
            self.clauses[-1] = replace(last, rivals=(*last.rivals, unit))
        else:
            raise _NonsenseError
        self.retracted = self._correcting = False


def gather(
    pieces: Sequence[Piece], intents: Mapping[str, Intent], previous: Intent | None
) -> list[Clause] | Decision | None:
    """The clauses that stand once the speaker has finished. None if the pieces do not add up to anything."""
    gathering = _Gathering(pieces, intents, previous)
    try:
        for piece in pieces:
            if piece.label != "filler":
                gathering.take(piece)
    except _NonsenseError:
        return None
    if gathering.retracted:
        return Decision(Route.CANCEL, "taken back" if gathering.clauses else "no")
    if not gathering.clauses and "negation" in gathering.seen:
        return Decision(Route.CONVERSATION, "negation", phrase=Phrase.NOT_AN_ORDER)
    return gathering.clauses or None


def settle(clauses: Sequence[Clause], names: Names, subject: Unit | None) -> Decision:
    """Reads are all answered; of anything else she takes the first and names the rest."""
    whole = [c for c in clauses if c.named or not c.intent.needs_unit] or clauses[-1:]
    # "Plex is frozen, restart it" is one order with its reason.
    whole = [c for c in whole if c.intent.name != "complaint"] or whole
    decided = {_describe(clause): _decide(clause, names, subject) for clause in whole}
    for decision in decided.values():
        if decision.route is Route.NEVER:
            return decision

    first, *others = decided.values()
    if first.route is not Route.HANDLER:
        return replace(first, left=tuple(decided)[1:])
    reads = [d for d in others if d.requests and not d.requests[0].action][:_MOST_READS]
    # A proposal goes last, so that her question is the last thing said.
    requests = sorted((d.requests[0] for d in (first, *reads)), key=lambda request: request.action is not None)
    left = tuple(order for order, decision in decided.items() if decision is not first and decision not in reads)
    return replace(first, requests=tuple(requests), left=left)


def _describe(clause: Clause) -> str:
    host = clause.request.host
    name = clause.unit.name if clause.unit else " ".join(cast(Words, clause.slots.get("name", ())))
    return f"{clause.intent.verb} {name or (host.name if host else '')}".strip()


def _decide(clause: Clause, names: Names, subject: Unit | None) -> Decision:
    slots, intent = clause.slots, clause.intent
    request = replace(clause.request, unit=None)
    host = request.host
    unit = clause.unit or (subject if "it" in slots else None)

    if "elsewhere" in slots:
        return Decision(
            Route.UNWIRED, "no such host", verb=intent.verb, target=" ".join(cast(Words, slots["elsewhere"]))
        )
    if name := cast(Words, slots.get("name", ())):
        containing = names.containing(name)
        there = tuple(candidate for candidate in containing if candidate.host == host)
        if len(there) == 1 < len(containing):
            return handle(replace(request, unit=there[0]))
        if candidates := there or names.near(name):
            return ask("ambiguous name" if candidates[1:] else "near miss", request, candidates, " ".join(name))
        return Decision(Route.UNWIRED, "no such name", verb=intent.verb, target=" ".join(name))
    if unit is None:
        lacks_one = intent.needs_unit or ("it" in slots and intent.tier is Tier.T1)
        return ask("no name", request) if lacks_one else handle(request)
    if len(named := tuple(dict.fromkeys((unit, *clause.rivals)))) > 1:
        return ask("more than one name", request, named)
    if host and host != unit.host:
        kin = tuple(other for other in names.containing(tuple(unit.name.casefold().split())) if other.host == host)
        return ask("not on that host", request, kin or (unit,))
    return handle(replace(request, unit=unit))
