"""What the gate is told about a capability, and what it answers."""

from dataclasses import dataclass
from enum import StrEnum

from channels.phrases import Phrase
from helen.gate.spans import Period
from units.action import Action, Tier
from units.catalogue import Host, Unit, Verb


class Route(StrEnum):
    HANDLER = "handler"
    NEVER = "never"
    UNWIRED = "unwired"
    CLARIFY = "clarify"
    CONFIRM = "confirm"
    CANCEL = "cancel"
    CONVERSATION = "conversation"


@dataclass(frozen=True)
class Intent:
    name: str
    verb: str
    sentences: tuple[str, ...]
    needs_unit: bool = False
    follows_up: bool = False
    """It is about her last reply, and leaves the subject as it was."""
    hint: str = ""
    """For a read: a pattern that marks a question as this one, where no template covers it. HOST and UNIT are names."""
    tier: Tier = Tier.T0
    """Of anything but a change to a unit, whose tier is its action's."""

    @property
    def change(self) -> Verb | None:
        return Verb(self.verb) if self.verb in tuple(Verb) else None


@dataclass(frozen=True)
class Request:
    """Holds the catalogue's own objects. Only `topic` is heard text, and it reaches no command."""

    intent: Intent
    unit: Unit | None = None
    host: Host | None = None
    topic: str = ""
    mentions: Verb | None = None
    """The action that a question is about."""
    seconds: float | None = None
    period: Period | None = None

    @property
    def action(self) -> Action | None:
        verb = self.intent.change
        return Action(verb, self.unit) if verb and self.unit else None

    @property
    def tier(self) -> Tier:
        return self.action.tier if self.action else self.intent.tier


@dataclass(frozen=True)
class Question:
    """A request that lacks its unit."""

    request: Request
    candidates: tuple[Unit, ...] = ()


@dataclass(frozen=True)
class Decision:
    route: Route
    rule: str
    heard: str = ""
    verb: str | None = None
    unit: Unit | None = None
    tier: Tier | None = None
    requests: tuple[Request, ...] = ()
    left: tuple[str, ...] = ()
    """Orders in the sentence that she will say that she did not take."""
    question: Question | None = None
    phrase: Phrase | None = None
    """The constant that answers it. Conversation without one is for the model."""
    target: str = ""
    """What a refused order was aimed at, or the name that was not known."""

    def summary(self) -> dict[str, str | None]:
        return {
            "heard": self.heard,
            "route": self.route,
            "verb": self.verb,
            "unit": self.unit.name if self.unit else None,
            "tier": self.tier,
            "rule": self.rule,
        }


def never(rule: str, verb: str, unit: Unit | None, target: str) -> Decision:
    return Decision(Route.NEVER, rule, verb=verb, unit=unit, tier=Tier.T3, phrase=Phrase.NEVER, target=target)


def ask(rule: str, request: Request, candidates: tuple[Unit, ...] = (), target: str = "") -> Decision:
    return Decision(
        Route.CLARIFY, rule, verb=request.intent.verb, question=Question(request, candidates), target=target
    )


def handle(request: Request) -> Decision:
    verb, unit = request.intent.verb, request.unit
    if unit and request.tier is Tier.T3:
        return never("not in the unit's allow", verb, unit, unit.name)
    return Decision(Route.HANDLER, request.intent.name, verb=verb, unit=unit, tier=request.tier, requests=(request,))
