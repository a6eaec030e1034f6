"""One source's dialogue.

- Every sentence ends whatever was pending. A yes is the only sentence that gets anything for it.
- A yes confirms the proposal that the sentence just before it led to, once, within CONFIRM_SECONDS.
- A yes that was not clearly heard is no sentence: she asks again, and the time runs on.
- A yes that answers "did you mean" is routed to a handler, and so leads to a proposal and confirms nothing.
"""

from dataclasses import dataclass

from channels.phrases import Phrase
from helen.gate.decision import Decision, Route
from helen.gate.gate import Context, Gate
from units.action import Action, Tier

CONFIRM_SECONDS = 30.0
SUBJECT_SECONDS = 300.0
"""How long "it" keeps its meaning."""


@dataclass(frozen=True)
class Turn:
    number: int
    decision: Decision
    confirmed: Action | None = None
    withdrawn: bool = False
    """A proposal or a question was open, and this sentence ended it."""
    expired: bool = False


class Dialogue:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._number = 0
        self._last: tuple[Context, float] = Context(), 0.0
        self._proposal: tuple[Action, float] | None = None

    def context(self, at: float) -> Context:
        last, then = self._last
        if at - then > SUBJECT_SECONDS:
            return Context()
        question = last.question if at - then <= CONFIRM_SECONDS else None
        return Context(last.subject, last.previous, question, self._open_proposal(at) is not None)

    def take(self, text: str, at: float, revises: Context | None = None, doubtful: bool = False) -> Turn:
        """`revises` is the context of the last sentence, if this one is that sentence heard to its end."""
        context, action, was_proposed = revises or self.context(at), self._open_proposal(at), self._proposal is not None
        decision = self._gate.decide(text, context, doubtful)
        self._number += 1
        if decision.phrase is Phrase.YES_OR_NO and action:
            return Turn(self._number, decision)
        self._proposal = None
        self._last = _after(decision, context), at
        if decision.route is Route.CONFIRM and revises is None:
            return Turn(self._number, decision, confirmed=action, expired=was_proposed and action is None)
        return Turn(self._number, decision, withdrawn=action is not None or context.question is not None)

    def propose(self, turn: Turn, at: float) -> None:
        """Opens the turn's own action to a yes, unless another sentence has come since."""
        action = turn.decision.requests[-1].action
        if turn.number == self._number and action and action.tier is Tier.T2:
            self._proposal = action, at

    def pending(self, at: float) -> tuple[Action, float] | None:
        """With the time at which it lapses."""
        return (
            (self._proposal[0], self._proposal[1] + CONFIRM_SECONDS)
            if self._proposal and self._open_proposal(at)
            else None
        )

    def withdraw(self) -> None:
        self._proposal = None

    def _open_proposal(self, at: float) -> Action | None:
        return self._proposal[0] if self._proposal and at - self._proposal[1] <= CONFIRM_SECONDS else None


def _after(decision: Decision, before: Context) -> Context:
    units = {unit for unit in (decision.unit, *(request.unit for request in decision.requests)) if unit}
    if decision.route in (Route.CONFIRM, Route.CANCEL) or any(r.intent.follows_up for r in decision.requests):
        return Context(before.subject, before.previous)
    subject = units.pop() if len(units) == 1 and not decision.left else None
    return Context(subject, decision.requests[0].intent if decision.requests else None, decision.question)
