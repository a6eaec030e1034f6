"""Sentences that the grammar does not cover whole. Nothing here can propose an action."""

import re
from collections.abc import Iterable, Mapping
from typing import cast

from channels.phrases import Phrase
from helen.gate import cues
from helen.gate.clauses import Clause
from helen.gate.decision import Decision, Intent, Request, Route, ask, handle, never
from helen.gate.grammar import Piece
from helen.gate.hints import hinted
from helen.gate.names import Names
from helen.gate.words import Words
from units.action import Action, Tier
from units.catalogue import Unit

_HEDGED_YES = re.compile(
    r"^(yes|yeah|yep|yup|sure|ok)\b.*\b(but|no|not|wait|later|if|maybe|after|when|in a|tomorrow|unless)\b"
)


def is_asked_of_her(before: Words) -> bool:
    """Whether a verb that follows these words is an order, however it is dressed up."""
    text = " ".join(before)
    if cues.DIRECTLY_NEGATED.search(text):
        return False
    if cues.REQUEST.search(text) or cues.WISH.search(text):
        return True
    return not (cues.QUESTION.search(text) or cues.SOMEONE_ELSE.search(text))


def target(after_verb: Words, unit: Unit | None) -> str:
    return unit.name if unit else " ".join([word for word in after_verb if word not in cues.NOT_IN_NAMES][:3])


def decide(
    sentence: Words,
    opening: int,
    pieces: Iterable[Piece],
    intents: Mapping[str, Intent],
    names: Names,
    subject: Unit | None,
) -> Decision:
    core = sentence[opening:]
    text, read = " ".join(core), hinted(core, intents, names)
    asking = [(piece, intent) for piece in pieces if (intent := intents.get(piece.label.partition(":")[0]))]
    for piece, intent in _first_order(asking):
        unit = cast(Unit | None, piece.slots.get("unit")) or (subject if "it" in piece.slots else None)
        if decision := _around_an_order(sentence[opening : piece.start], sentence[piece.end :], Request(intent), unit):
            about_its_cost = decision.rule == "talk about an action" and read and read.intent.name == "cost"
            return handle(read) if read and about_its_cost else decision
    if _HEDGED_YES.search(" ".join(sentence)):
        return Decision(Route.CANCEL, "not a plain yes")
    if not core:
        return Decision(Route.CONVERSATION, "pleasantry", phrase=Phrase.ACKNOWLEDGED)

    mentioned = next((unit for _, _, unit in names.units.within(core)), None)
    verb = cues.UNWIRED_VERB.match(text) or (_mentions_lab(core, names) and cues.EVERYDAY_VERB.match(text))
    if verb and not (read and (any(names.units.at(core, 0)) or core[1] == "me")):  # "backup schedule", "ping me when"
        aim = target(tuple(text[verb.end() :].split()), mentioned)
        return Decision(Route.UNWIRED, "no such action", verb=verb[0], unit=mentioned, target=aim)

    if request := read or _read_within(asking, core):
        return handle(request)

    asked = cues.QUESTION.match(text) or cues.ASKS_TO_SEE.match(text)
    about_lab = _mentions_lab(core, names) or cues.PRESENT_STATE.search(text) or cues.ABOUT_HELEN.search(text)
    owned = names.any_within(core) or (cues.LAB.search(text) and re.search(r"\b(my|our)\b", text))
    if cues.GENERAL_KNOWLEDGE.match(text.removeprefix("tell me ")) and not (owned or "your" in core):
        return Decision(Route.CONVERSATION, "general knowledge")
    if asked and about_lab:
        return Decision(
            Route.UNWIRED,
            "no such reading",
            verb="read",
            unit=mentioned,
            phrase=Phrase.NO_READING,
            target=target(core, mentioned),
        )
    if cues.ABOUT_HELEN.search(" ".join(sentence[:opening])) and not (asked or cues.ASKS_FOR_TALK.match(text)):
        return Decision(
            Route.UNWIRED, "no such action", verb=core[0], unit=mentioned, target=target(core[1:], mentioned)
        )
    return talk(core, names, "talk")


def talk(sentence: Words, names: Names, rule: str) -> Decision:
    """Without its question mark a question can pass for a remark, so no talk about the lab is for the model."""
    about_lab = _mentions_lab(sentence, names) or cues.ABOUT_HELEN.search(" ".join(sentence))
    return Decision(Route.CONVERSATION, rule, phrase=Phrase.NOT_AN_ORDER if about_lab else None)


def _mentions_lab(sentence: Words, names: Names) -> bool:
    return names.any_within(sentence) or bool(cues.LAB.search(" ".join(sentence)))


def _first_order(asking: list[tuple[Piece, Intent]]) -> list[tuple[Piece, Intent]]:
    """The first stretch that reads as an order to a known unit, if there is one."""
    orders = [
        (p, intent)
        for p, intent in asking
        if intent.change and {"unit", "it"} & p.slots.keys() and "elsewhere" not in p.slots
    ]
    return sorted(orders, key=lambda order: (order[0].start, -order[0].end))[:1]


def _read_within(asking: list[tuple[Piece, Intent]], core: Words) -> Request | None:
    """A read that makes up most of the sentence. Answering it is harmless, and its reply says what it is about."""
    if cues.CONDITIONAL.search(" ".join(word for word in core if word not in ("if", "morning", "evening"))):
        return None
    for piece, intent in sorted(asking, key=lambda pair: pair[0].start - pair[0].end):
        size, request = piece.end - piece.start, Clause(intent, piece.slots).request
        simple = piece.label.endswith(":") and not {"name", "it", "elsewhere", "topic", "remark"} & piece.slots.keys()
        enough = size >= 2 and size > len(core) * 0.3 if request.unit else size >= 3 and size > len(core) * 0.6
        if simple and enough and not intent.change and intent.tier is Tier.T0:
            return request
    return None


def _around_an_order(before: Words, after: Words, request: Request, unit: Unit | None) -> Decision | None:
    verb, ahead, around = request.intent.verb, " ".join(before), " ".join((*before, *after))

    def no_order(rule: str) -> Decision:
        return Decision(Route.CONVERSATION, rule, phrase=Phrase.NOT_AN_ORDER)

    for_later = ahead.startswith(("remind me", "remember to", "schedule"))
    if cues.DIRECTLY_NEGATED.search(ahead):
        return no_order("negation")
    if not is_asked_of_her(before) and not for_later:
        return no_order("talk about an action")
    if cues.REPORTED.search(around) and not re.search(r"\byou\b", around):
        return no_order("reported speech")
    if unit and request.intent.change and Action(request.intent.change, unit).tier is Tier.T3:
        return never("not in the unit's allow", verb, unit, unit.name)
    if cues.CONDITIONAL.search(around) or for_later:
        return Decision(
            Route.UNWIRED,
            "time or condition",
            verb=verb,
            unit=unit,
            phrase=Phrase.LATER,
            target=f"{target((), unit)} later".strip(),
        )
    if cues.NEGATED.search(around) or cues.REPORTED.search(around) or cues.QUESTION.match(" ".join(after)):
        return no_order("talk about an action")
    if unit and (len(before) <= 3 or cues.REQUEST.search(ahead) or cues.WISH.search(ahead)):
        return ask("words that I don't follow", request, (unit,))
    return no_order("talk about an action") if unit else None
