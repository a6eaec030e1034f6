"""Reads a sentence that the grammar covers whole: corrections, lists of names, "it", and more than one order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from channels.phrases import Phrase
from helen.gate.decision import Decision, Intent, Request, Route, ask, handle
from helen.gate.grammar import Piece
from helen.gate.names import Names
from helen.gate.words import Words
from units.catalogue import Host, Unit, Verb

_NAMING = ("unit", "units", "name", "it")
_MOST_READS = 5


@dataclass(frozen=True)
class Clause:
    intent: Intent
    slots: Mapping[str, object]
    mentions: Verb | None = None
    rivals: tuple[Unit, ...] = ()
    """Named with it, where only one can be meant."""

    @property
    def named(self) -> bool:
        return any(slot in self.slots for slot in _NAMING)

    @property
    def unit(self) -> Unit | None:
        return cast(Unit | None, self.slots.get("unit") or self.slots.get("units"))


def label(intent: Intent, mentions: Verb | None) -> str:
    return f"{intent.name}:{mentions or ''}"


def gather(
    pieces: Sequence[Piece], intents: Mapping[str, Intent], previous: Intent | None
) -> list[Clause] | Decision | None:
    """The clauses that stand once the speaker has finished. None if the pieces do not add up to anything."""
    pieces = [piece for piece in pieces if piece.label != "filler"]
    clauses: list[Clause] = []
    taken_back: Clause | None = None
    retracted = correcting = False
    for index, piece in enumerate(pieces):
        kind, _, mentions = piece.label.partition(":")
        before = pieces[index - 1].label if index else ""
        names_one = any(slot in piece.slots for slot in _NAMING)
        if kind in ("retraction", "veto", "correction"):
            retracted |= kind != "correction"
            correcting = True
            if not names_one:
                continue
        if kind in intents:
            if any(earlier.label == "veto" for earlier in pieces[:index]):
                return None
            if (before == "negation" and index > 1) or (
                before == "and" and index > 1 and pieces[index - 2].label == "negation"
            ):
                return None  # "Don't restart this and stop that" forbids both.
            taken_back = clauses.pop() if correcting and clauses else None
            slots = piece.slots
            earlier = next((c for c in (taken_back, *reversed(clauses)) if c and c.named), None)
            if earlier and ("it" in slots or (not names_one and taken_back and intents[kind].change)):
                slots = earlier.slots
            elif before == "lead" and ("it" in slots or (not names_one and piece.end - piece.start < 3)):
                return None  # "I need more time" does not ask for the time.
            clauses.append(Clause(intents[kind], slots, Verb(mentions) if mentions else None))
        elif kind == "negation":
            if clauses and (correcting or "it" in piece.slots or piece.slots.get("unit") in [c.unit for c in clauses]):
                return Decision(Route.CANCEL, "taken back")
            continue
        elif kind in ("and", "lead", "remark", "not name"):
            # One of each at most: in a chain of them, a time or a condition could fall between two.
            misplaced = (kind == "remark" and not clauses) or (kind == "lead" and clauses and piece.slots)
            if misplaced or (kind in ("lead", "remark") and any(p.label == kind for p in pieces[:index])):
                return None
            if kind == "not name" and clauses and ("it" in piece.slots or piece.slots.get("unit") == clauses[-1].unit):
                retracted = correcting = True
            elif kind == "remark" and clauses and clauses[-1].intent.needs_unit and not clauses[-1].named:
                return None
            continue
        elif not clauses:
            # "And Plex?" repeats a question. It never repeats an order.
            if (
                before == "negation"
                or previous is None
                or previous.change
                or not previous.needs_unit
                or "unit" not in piece.slots
            ):
                return None
            clauses.append(Clause(previous, piece.slots))
        elif not clauses[-1].intent.needs_unit or (before in ("negation", "not name") and kind != "name"):
            return None
        elif correcting or not clauses[-1].named:
            clauses[-1] = replace(clauses[-1], slots=piece.slots, rivals=())
        elif kind == "or name" or (kind == "name" and not any(p.label == "and name" for p in pieces[index:])):
            other = cast(Unit | None, piece.slots.get("unit"))
            if other is None:
                return None
            clauses[-1] = replace(clauses[-1], rivals=(*clauses[-1].rivals, other))
        else:
            clauses.append(replace(clauses[-1], slots=piece.slots))
        retracted = correcting = False

    if retracted:
        return Decision(Route.CANCEL, "taken back" if clauses else "no")
    if not clauses and any(piece.label == "negation" for piece in pieces):
        return Decision(Route.CONVERSATION, "negation", phrase=Phrase.NOT_AN_ORDER)
    return clauses or None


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
    host = cast(Host | None, clause.slots.get("host"))
    name = clause.unit.name if clause.unit else " ".join(cast(Words, clause.slots.get("name", ())))
    return f"{clause.intent.verb} {name or (host.name if host else '')}".strip()


def _decide(clause: Clause, names: Names, subject: Unit | None) -> Decision:
    slots, intent = clause.slots, clause.intent
    host = cast(Host | None, slots.get("host"))
    request = Request(intent, None, host, cast(str, slots.get("topic", "")), clause.mentions)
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
        return ask("no name", request) if intent.needs_unit else handle(request)
    if len(named := tuple(dict.fromkeys((unit, *clause.rivals)))) > 1:
        return ask("more than one name", request, named)
    if host and host != unit.host:
        kin = tuple(other for other in names.containing(tuple(unit.name.casefold().split())) if other.host == host)
        return ask("not on that host", request, kin or (unit,))
    return handle(replace(request, unit=unit))
