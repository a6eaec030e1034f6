"""A unit that the owner describes with fixed commands of their own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from units.catalogue import Program, Verb
from units.condition import Condition, State
from units.process import Argv, Ran
from units.reading import on_boot_clock

# The exit statuses of an init script's `status`.
_SERVICE = {0: State.RUNNING, 1: State.FAILED, 2: State.FAILED, 3: State.STOPPED}
_JOB = {0: State.WORKING, 1: State.FAILED, 2: State.FAILED, 3: State.FINISHED}
_UNIX_TIME = re.compile(r"[0-9]{10}")


@dataclass(frozen=True)
class Commands(Program):
    status: Argv
    changes: tuple[tuple[Verb, Argv], ...] = ()
    timeout_seconds: float = 30.0
    logs: Argv | None = None

    @property
    def verbs(self) -> frozenset[Verb]:
        return frozenset(dict(self.changes))

    def read_argv(self, batch: Sequence[Self]) -> Argv:
        return self.status

    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        states = _JOB if Verb.RUN in self.verbs else _SERVICE
        if ran.status not in states:
            return [Condition(State.UNKNOWN, f"its status command exited with {ran.status}", output=ran.stderr)] * len(
                batch
            )
        invocation, _, ended = ran.stdout.strip().partition("\n")
        state = State.IDLE if states[ran.status] is State.FINISHED and not invocation else states[ran.status]
        finished = on_boot_clock(int(ended)) if state is State.FINISHED and _UNIX_TIME.fullmatch(ended) else None
        return [Condition(state, invocation=invocation, output=ran.stderr, finished=finished)] * len(batch)

    def act_argv(self, verb: Verb) -> Argv:
        return dict(self.changes)[verb]

    def log_argv(self) -> Argv | None:
        return self.logs
