"""Docker and Podman containers."""

import json
import re
import socket
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Self

from units.catalogue import Program, Verb
from units.condition import Condition, State
from units.process import LOG_LINES, Argv, Ran
from units.reading import Reading, on_boot_clock

Engine = Literal["docker", "podman"]
# Only these, since the whole record has the container's environment in it.
_FORMAT = "[{{json .Name}},{{json .ID}},{{json .RestartCount}},{{json .State}},{{json .HostConfig.NetworkMode}}]"
_ASKED_TO_END = (0, 130, 143)
"""A clean exit, SIGINT and SIGTERM."""
_SHORT_ID = 12
_HEALTH = {"unhealthy": State.UNHEALTHY, "starting": State.STARTING}


def container_name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,200}", text):
        raise ValueError("must be the name of one container, as `docker ps` shows it, with no glob or option")
    return text


@dataclass(frozen=True)
class Container(Program):
    name: str
    engine: Engine = "docker"
    ready_seconds = 90.0
    """A health check first runs after 30 s."""

    @property
    def batch(self) -> Hashable:
        return self.engine

    @property
    def verbs(self) -> frozenset[Verb]:
        return frozenset(Verb) - {Verb.RUN}

    def read_argv(self, batch: Sequence[Self]) -> Argv:
        return (self.engine, "container", "inspect", "--format", _FORMAT, *(unit.name for unit in batch))

    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        # By the name in the answer: the engine takes an unknown name for the start of another container's id.
        rows = (json.loads(line) for line in ran.stdout.split("\n") if line)
        found = {name.lstrip("/"): _condition(*rest) for name, *rest in rows}
        errors = [line for line in ran.stderr.lower().splitlines() if line and not line.startswith("warn")]
        if ran.status == 0 or (errors and all("no such container" in line for line in errors)):
            absent = Condition(State.MISSING)
        else:
            absent = Condition(State.UNKNOWN, f"{self.engine.capitalize()} did not answer", output=ran.stderr)
        return [found.get(unit.name, absent) for unit in batch]

    def act_argv(self, verb: Verb) -> Argv:
        return (self.engine, "container", verb.value, self.name)

    def inspect_argv(self) -> Argv:
        return (self.engine, "logs", "--tail", "50", self.name)

    def log_argv(self) -> Argv:
        return (self.engine, "logs", "--tail", str(LOG_LINES), self.name)


def holds_helen(condition: Condition) -> bool:
    """A container's host name is the start of its id."""
    return condition.invocation[:_SHORT_ID] == socket.gethostname()


def lends_network(lender: Container, own: Condition, borrower: Condition) -> bool:
    wanted = borrower.borrows_network
    return wanted.lstrip("/") == lender.name or (len(wanted) >= _SHORT_ID and own.invocation.startswith(wanted))


def iso_time(text: str | None) -> float | None:
    """Go writes a time that never came as the year 1."""
    return None if not text or text.startswith("0001") else on_boot_clock(datetime.fromisoformat(text).timestamp())


def _condition(identifier: str, restarts: int, shown: dict[str, Any], network: str) -> Condition:
    status, code, cause = shown["Status"], int(shown.get("ExitCode", 0)), ""
    ending = "out of memory" if shown.get("OOMKilled") else f"exit status {code}"
    # `Running` stays true all through a crash loop.
    if status == "restarting" or shown.get("Restarting"):
        state, cause = State.CRASHING, ending
    elif status == "running":
        health = shown.get("Health") or shown.get("Healthcheck") or {}
        state = _HEALTH.get(health.get("Status", ""), State.RUNNING)
        cause = "a failing health check" if state is State.UNHEALTHY else ""
    elif status == "paused":
        state, cause = State.UNHEALTHY, "its processes paused"
    elif status in ("removing", "stopping"):
        state = State.STOPPING
    elif status == "dead" or shown.get("OOMKilled") or code not in _ASKED_TO_END:
        state, cause = State.FAILED, ending
    elif status in ("exited", "created", "configured", "initialized", "stopped"):
        state = State.STOPPED
    else:
        raise ValueError(f"unknown status {status}")
    died = iso_time(shown.get("FinishedAt")) if state in (State.FAILED, State.CRASHING) else None
    return Condition(
        state,
        cause,
        f"{identifier} {shown['StartedAt']}",
        shown.get("Error") or "",
        started=iso_time(shown["StartedAt"]),
        restarts=int(restarts),
        death=Reading(ending, died) if died else None,
        borrows_network=network.removeprefix("container:") if network.startswith("container:") else "",
    )
