"""A unit that the owner describes with fixed commands of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from units.catalogue import Kind, Verb
from units.condition import Condition, State
from units.process import Argv, Ran

# The exit statuses of an init script's `status`.
_SERVICE = {0: State.RUNNING, 1: State.FAILED, 2: State.FAILED, 3: State.STOPPED}
_JOB = {0: State.WORKING, 1: State.FAILED, 2: State.FAILED, 3: State.FINISHED}


@dataclass(frozen=True)
class Commands(Kind):
    status: Argv
    verbs: tuple[tuple[Verb, Argv], ...] = ()
    timeout_seconds: float = 30.0

    def read_argv(self, batch: Sequence[Self]) -> Argv:
        return self.status

    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        states = _JOB if Verb.RUN in dict(self.verbs) else _SERVICE
        if ran.status not in states:
            return [Condition(State.UNKNOWN, f"its status command exited with {ran.status}", output=ran.stderr)] * len(
                batch
            )
        invocation = ran.stdout.strip().partition("\n")[0]
        state = State.IDLE if states[ran.status] is State.FINISHED and not invocation else states[ran.status]
        return [Condition(state, invocation=invocation, output=ran.stderr)] * len(batch)

    def act_argv(self, verb: Verb) -> Argv:
        return dict(self.verbs)[verb]
