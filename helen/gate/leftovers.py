"""Sentences that the grammar does not cover whole. Nothing here can propose an action."""

import re
from collections.abc import Iterable, Mapping
from typing import cast

from channels.phrases import Phrase
from helen.gate import english
from helen.gate.decision import Decision, Intent, Request, Route, ask, never
from helen.gate.grammar import Piece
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
    if english.DIRECTLY_NEGATED.search(text):
        return False
    if english.REQUEST.search(text) or english.WISH.search(text):
        return True
    return not (english.QUESTION.search(text) or english.SOMEONE_ELSE.search(text))


def target(after_verb: Words, unit: Unit | None) -> str:
    return unit.name if unit else " ".join([word for word in after_verb if word not in english.NOT_IN_NAMES][:3])


def decide(
    sentence: Words,
    opening: int,
    pieces: Iterable[Piece],
    intents: Mapping[str, Intent],
    names: Names,
    subject: Unit | None,
) -> Decision:
    core = sentence[opening:]
    text = " ".join(core)
    for piece in _orders(pieces, intents):
        intent = intents[piece.label.partition(":")[0]]
        unit = cast(Unit | None, piece.slots.get("unit")) or (subject if "it" in piece.slots else None)
        if decision := _around_an_order(sentence[opening : piece.start], sentence[piece.end :], Request(intent), unit):
            return decision
    if _HEDGED_YES.search(" ".join(sentence)):
        return Decision(Route.CANCEL, "not a plain yes")
    if not core:
        return Decision(Route.CONVERSATION, "pleasantry", phrase=Phrase.ACKNOWLEDGED)

    mentioned = next((unit for _, _, unit in names.units.within(core)), None)
    if verb := english.UNWIRED_VERB.match(text) or (_mentions_lab(core, names) and english.EVERYDAY_VERB.match(text)):
        aim = target(tuple(text[verb.end() :].split()), mentioned)
        return Decision(Route.UNWIRED, "no such action", verb=verb[0], unit=mentioned, target=aim)

    asked = english.QUESTION.match(text) or english.ASKS_TO_SEE.match(text)
    about_lab = _mentions_lab(core, names) or english.PRESENT_STATE.search(text) or english.ABOUT_HELEN.search(text)
    owned = names.any_within(core) or (english.LAB.search(text) and re.search(r"\b(my|our)\b", text))
    if english.GENERAL_KNOWLEDGE.match(text.removeprefix("tell me ")) and not (owned or "your" in core):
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
    if english.ABOUT_HELEN.search(" ".join(sentence[:opening])) and not (asked or english.ASKS_FOR_TALK.match(text)):
        return Decision(
            Route.UNWIRED, "no such action", verb=core[0], unit=mentioned, target=target(core[1:], mentioned)
        )
    return talk(core, names, "talk")


def talk(sentence: Words, names: Names, rule: str) -> Decision:
    """Without its question mark a question can pass for a remark, so no talk about the lab is for the model."""
    about_lab = _mentions_lab(sentence, names) or english.ABOUT_HELEN.search(" ".join(sentence))
    return Decision(Route.CONVERSATION, rule, phrase=Phrase.NOT_AN_ORDER if about_lab else None)


def _mentions_lab(sentence: Words, names: Names) -> bool:
    return names.any_within(sentence) or bool(english.LAB.search(" ".join(sentence)))


def _orders(pieces: Iterable[Piece], intents: Mapping[str, Intent]) -> list[Piece]:
    """The first stretch that reads as an order to a known unit, if there is one."""
    orders = [
        piece
        for piece in pieces
        if (intent := intents.get(piece.label.partition(":")[0]))
        and intent.change
        and {"unit", "it"} & piece.slots.keys()
        and "elsewhere" not in piece.slots
    ]
    return sorted(orders, key=lambda piece: (piece.start, -piece.end))[:1]


def _around_an_order(before: Words, after: Words, request: Request, unit: Unit | None) -> Decision | None:
    verb, ahead, around = request.intent.verb, " ".join(before), " ".join((*before, *after))

    def no_order(rule: str) -> Decision:
        return Decision(Route.CONVERSATION, rule, phrase=Phrase.NOT_AN_ORDER)

    for_later = ahead.startswith(("remind me", "remember to", "schedule"))
    if english.DIRECTLY_NEGATED.search(ahead):
        return no_order("negation")
    if not is_asked_of_her(before) and not for_later:
        return no_order("talk about an action")
    if english.REPORTED.search(around) and not re.search(r"\byou\b", around):
        return no_order("reported speech")
    if unit and request.intent.change and Action(request.intent.change, unit).tier is Tier.T3:
        return never("not in the unit's allow", verb, unit, unit.name)
    if english.CONDITIONAL.search(around) or for_later:
        return Decision(
            Route.UNWIRED,
            "time or condition",
            verb=verb,
            unit=unit,
            phrase=Phrase.LATER,
            target=f"{target((), unit)} later".strip(),
        )
    if english.NEGATED.search(around) or english.REPORTED.search(around) or english.QUESTION.match(" ".join(after)):
        return no_order("talk about an action")
    if unit and (not before or english.REQUEST.search(ahead) or english.WISH.search(ahead)):
        return ask("words that I don't follow", request, (unit,))
    return no_order("talk about an action") if unit else None
