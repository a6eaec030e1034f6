"""Services and oneshot jobs of the system's or the user's systemd."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from units.catalogue import Kind, Verb
from units.condition import Condition, State
from units.process import Argv, Ran

Scope = Literal["system", "user"]
_PROPERTIES = "LoadState,ActiveState,SubState,Type,Result,InvocationID,ExecMainCode,ExecMainStatus"
_NAME = re.compile(r"[A-Za-z0-9_:\\][A-Za-z0-9_:.\\@-]{0,240}")
_TYPES = ("service", "socket", "timer", "target", "mount", "automount", "path", "scope", "slice", "swap", "device")
_POWER = re.compile(
    r"(systemd-)?(reboot|soft-reboot|poweroff|halt|kexec|shutdown|exit|suspend(-then-hibernate)?|hibernate|hybrid-sleep"
    r"|sleep|rescue|emergency|ctrl-alt-del|final|factory-reset|runlevel[016])\.(target|service)"
)
_RESULTS = {
    "oom-kill": "out of memory",
    "timeout": "a timeout",
    "watchdog": "a watchdog timeout",
    "resources": "missing resources",
}
_EXITED = "1"


def unit_name(text: str) -> str:
    """The full name. systemctl expands globs and reads options, so nothing like either gets through."""
    name = text if text.rpartition(".")[2] in _TYPES and "." in text else f"{text}.service"
    if not _NAME.fullmatch(text) or "@." in name:
        raise ValueError("must be the name of one systemd unit, such as jellyfin.service, with no glob or option")
    if _POWER.fullmatch(name):
        raise ValueError("is a power or rescue unit, which Helen never touches. Remove it")
    return name


def systemctl(scope: Scope, *arguments: str) -> Argv:
    return ("systemctl", *(("--user",) if scope == "user" else ()), *arguments)


@dataclass(frozen=True)
class Systemd(Kind):
    name: str
    scope: Scope = "system"

    @property
    def batch(self) -> Hashable:
        return Systemd, self.scope

    def read_argv(self, batch: Sequence[Self]) -> Argv:
        return systemctl(self.scope, "show", f"--property={_PROPERTIES}", *(unit.name for unit in batch))

    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        if ran.status != 0:
            return [Condition(State.UNKNOWN, "systemd did not answer", output=ran.stderr)] * len(batch)
        blocks = ran.stdout.strip().split("\n\n")
        return [
            _condition(dict(line.split("=", 1) for line in block.splitlines()))
            for _, block in zip(batch, blocks, strict=True)
        ]

    def act_argv(self, verb: Verb) -> Argv:
        # A job can take hours, so it is watched and not waited for.
        arguments = ("start", "--no-block") if verb is Verb.RUN else (verb.value,)
        return systemctl(self.scope, "--no-ask-password", *arguments, self.name)

    def recover_argv(self) -> Argv:
        # A unit that has used up its start limit refuses every start until this.
        return systemctl(self.scope, "--no-ask-password", "reset-failed", self.name)

    def inspect_argv(self) -> Argv:
        return ("journalctl", "--user-unit" if self.scope == "user" else "--unit", self.name, "--lines", "50")


def _condition(shown: dict[str, str]) -> Condition:
    active, invocation = shown.get("ActiveState"), shown.get("InvocationID", "")
    oneshot = shown.get("Type") == "oneshot"
    match active, shown.get("LoadState"):
        case "inactive", "not-found":
            return Condition(State.MISSING)
        case "inactive", "bad-setting" | "error":
            return Condition(State.FAILED, "a bad unit file")
        case "failed", _:
            return Condition(State.FAILED, _cause(shown), invocation)
        case "activating", _ if shown.get("SubState", "").startswith("auto-restart"):
            return Condition(State.CRASHING, _cause(shown), invocation)
        case "activating", _:
            state = State.WORKING if oneshot else State.STARTING
        case "active" | "reloading" | "refreshing", _:
            state = State.RUNNING
        case "deactivating", _:
            state = State.STOPPING
        case "inactive", _ if oneshot:
            succeeded = invocation and shown.get("Result") == "success" and shown.get("ExecMainCode") == _EXITED
            # reset-failed makes any Result a success, but leaves the exit status.
            state = State.FINISHED if succeeded and shown.get("ExecMainStatus") == "0" else State.IDLE
        case "inactive", _:
            state = State.STOPPED
        case _:
            raise ValueError(f"unknown ActiveState {active}")
    return Condition(state, invocation=invocation)


def _cause(shown: dict[str, str]) -> str:
    if cause := _RESULTS.get(shown.get("Result", "")):
        return cause
    if status := int(shown.get("ExecMainStatus", 0)):
        return f"exit status {status}" if shown.get("ExecMainCode") == _EXITED else f"signal {status}"
    return "too many starts" if shown.get("Result") == "start-limit-hit" else ""
