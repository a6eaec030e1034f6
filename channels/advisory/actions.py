"""An action: the question, what it would reach, and how it went."""

from collections.abc import Sequence

from channels import replies as r
from channels.advisory.brevity import fit
from channels.advisory.states import located, state
from channels.phrases import Phrase
from channels.text import MAX_SPOKEN_WORDS
from channels.wording import ago, count, listed, sayable, split_at
from units.action import Outcome, Tier, Verdict
from units.catalogue import Unit, Verb
from units.condition import State
from units.spread import Touch

DOING = {Verb.RESTART: "Restarting", Verb.START: "Starting", Verb.STOP: "Stopping", Verb.RUN: "Running"}
_DONE = {Verb.RESTART: "is back up", Verb.START: "is up", Verb.STOP: "is down", Verb.RUN: "is up"}
VERDICTS = {
    Verdict.VERIFIED: "was verified",
    Verdict.FAILED: "failed",
    Verdict.UNKNOWN: "has an unknown outcome",
    None: "is still under way",
}
_SPREAD_WORDS = 10


def _cost(unit: Unit, room: int) -> str:
    cost = unit.cost if not unit.cost or unit.cost[-1] in ".!?" else f"{unit.cost}."
    if len(cost.split()) <= room:
        return cost
    if room < 8:
        return "See the screen." if room >= 3 else ""
    return f"{split_at(cost, room - 4)[0].rstrip('.!?,;:')}, and more on screen."


def _name(touch: Touch) -> str:
    return touch.name if touch.unit else sayable(touch.name.rpartition(".")[0])


def _effects(touches: Sequence[Touch]) -> str:
    verbs = dict.fromkeys(touch.effect for touch in touches)
    by_name = listed([f"{verb}s {listed([_name(t) for t in touches if t.effect == verb])}" for verb in verbs])
    if len(by_name.split()) <= _SPREAD_WORDS:
        return by_name
    return f"{'reaches' if len(verbs) > 1 else f'{touches[0].effect}s'} {count(len(touches), 'unit')} listed on screen"


def proposal(reply: r.Proposal) -> str:
    action, also = reply.action, f", which also {_effects(reply.touches)}" if reply.touches else ""
    question = f"{action.verb.capitalize()} {located(action.unit)}{also}?"
    return f"{_cost(action.unit, MAX_SPOKEN_WORDS - len(question.split()))} {question}"


def blocked(reply: r.Blocked) -> str:
    first, more = reply.forbidden[0], len(reply.forbidden) - 1
    others = f" and {count(more, 'other')}" if more else ""
    return f"{Phrase.WOULD_SPREAD.advisory} It would {first.effect} {_name(first)}{others}."


def advice(reply: r.Advice, at: float) -> str:
    action = reply.action
    if reply.spread:
        found, checked = reply.spread.value, f"checked {ago(reply.spread, at)}"
        if found is None:
            return f"I could not see what else that would reach, {checked}."
        refused = ", which I would refuse" if found.forbidden or found.reaches_helen else ""
        touches = found.touches or found.forbidden
        effects = f"also {_effects(touches)}" if touches else "reaches me" if refused else "reaches no other unit"
        told = f"That {effects}{refused}, {checked}."
        return f"{told} {_cost(action.unit, MAX_SPOKEN_WORDS - len(told.split()))}"
    if action.tier is Tier.T3:
        return f"I am not allowed to {action.verb} {action.unit.name}, so that is for you to judge and to do."
    if reply.about == "command":
        return f"Ask me to {action.verb} {action.unit.name}, or use the command on screen."
    if not action.unit.cost:
        return f"No cost is written down for {action.unit.name}, so I can't say."
    return f"Your configuration says: {_cost(action.unit, MAX_SPOKEN_WORDS - 3)}"


def result(outcome: Outcome, at: float) -> str:
    action, after = outcome.action, outcome.after
    checked = f"checked {ago(after, at)}"
    deed = f"The {action.verb} of {action.unit.name}"
    if outcome.verdict is Verdict.VERIFIED:
        if after.is_stale(at):
            return f"{deed} was verified {ago(after, at)}."
        done = "has finished" if after.value.state is State.FINISHED and action.verb is not Verb.STOP else ""
        return f"{action.unit.name} {done or _DONE[action.verb]}, {checked}."
    verdict = f"{deed} {VERDICTS[outcome.verdict]}"
    if outcome.cause:
        return f"{verdict}, because {outcome.cause}, {checked}."
    return fit(*(f"{verdict}. {state('It', after, at, cause)}." for cause in (True, False)))
