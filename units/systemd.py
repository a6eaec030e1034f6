"""Services, timers and oneshot jobs of the system's or the user's systemd."""

import json
import re
import shlex
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, Self

from units.catalogue import Program, Verb
from units.condition import Condition, Links, State
from units.process import LOG_LINES, Argv, Ran
from units.reading import Reading, on_boot_clock

Scope = Literal["system", "user"]
Shown = dict[str, str]
_EDGES = {
    "followers": ("RequiredBy", "RequisiteOf", "BoundBy", "ConsistsOf"),
    "stops": ("PropagatesStopTo",),
    "conflicts": ("Conflicts", "ConflictedBy"),
    "needs": ("Requires", "Wants", "BindsTo", "Upholds"),
    "sequels": ("OnSuccess",),
}
_POWER_ACTIONS = ("SuccessAction", "FailureAction", "StartLimitAction")
_PROPERTIES = (
    *("Id", "Names", "LoadState", "ActiveState", "SubState", "Type", "Result", "InvocationID", "ControlGroup"),
    *("ExecMainCode", "ExecMainStatus", "ExecMainStartTimestamp", "ExecMainExitTimestamp", "StateChangeTimestamp"),
    *("NRestarts", "StartLimitBurst", "Unit", "LastTriggerUSec", "NextElapseUSecRealtime", "NextElapseUSecMonotonic"),
    *("StateChangeTimestampMonotonic", "OnFailure", *_POWER_ACTIONS),
    *(name for names in _EDGES.values() for name in names),
)
_NAME = re.compile(r"[A-Za-z0-9_:\\][A-Za-z0-9_:.\\@-]{0,240}")
_TYPES = ("service", "target", "socket", "timer", "mount", "path", "automount", "scope", "slice", "swap", "device")
POWER = re.compile(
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
# The journal's ids for "main process exited" and "failed with result".
_PROCESS_EXITED, _UNIT_FAILED = "98e322203f7a4ed290d09fe03c09fe15", "d9b373ed55a64feb8242e02dbe79a49c"
_SPAN_SECONDS = {"y": 31_557_600, "month": 2_629_800, "w": 604_800, "d": 86_400, "h": 3600, "min": 60, "s": 1}


def unit_name(text: str) -> str:
    """The full name. systemctl expands globs and reads options, so nothing like either gets through."""
    name = text if text.rpartition(".")[2] in _TYPES and "." in text else f"{text}.service"
    if not _NAME.fullmatch(text) or "@." in name:
        raise ValueError("must be the name of one systemd unit, such as jellyfin.service, with no glob or option")
    if POWER.fullmatch(name):
        raise ValueError("is a power or rescue unit, which Helen never touches. Remove it")
    return name


def sibling(name: str, suffix: str) -> str:
    return f"{name.rpartition('.')[0]}.{suffix}"


def systemctl(scope: Scope, *arguments: str) -> Argv:
    return ("systemctl", *(("--user",) if scope == "user" else ()), *arguments)


def show(scope: Scope, *names: str) -> Argv:
    # Times are printed in the host's zone, by an abbreviation that may be ambiguous.
    return ("env", "TZ=UTC", *systemctl(scope, "show", f"--property={','.join(_PROPERTIES)}", *names))


def everything_argv(scope: Scope) -> Argv:
    return show(scope, "--all", *(f"*.{kind}" for kind in _TYPES[:6]))


def blocks(output: str) -> list[Shown]:
    return [dict(line.split("=", 1) for line in block.split("\n")) for block in output.strip().split("\n\n") if block]


@dataclass(frozen=True)
class Systemd(Program):
    name: str
    scope: Scope = "system"
    timer: str | None = field(default=None, compare=False)
    """Read with it at every poll."""
    needs_timer: bool = field(default=False, compare=False)
    """The owner named the timer, so it must be there."""

    @property
    def batch(self) -> Hashable:
        return Systemd, self.scope

    @property
    def verbs(self) -> frozenset[Verb]:
        return frozenset(Verb)

    def _names(self, alone: bool) -> Argv:
        timer = self.timer or (sibling(self.name, "timer") if alone and self.name.endswith(".service") else None)
        return (self.name, timer) if timer else (self.name,)

    def read_argv(self, batch: Sequence[Self]) -> Argv:
        return show(self.scope, *(name for unit in batch for name in unit._names(len(batch) == 1)))

    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        if ran.status != 0:
            return [Condition(State.UNKNOWN, "systemd did not answer", output=ran.stderr)] * len(batch)
        names = [unit._names(len(batch) == 1) for unit in batch]
        shown = dict(zip((name for group in names for name in group), blocks(ran.stdout), strict=True))
        return [unit._with_timer(shown[group[0]], shown[group[-1]]) for unit, group in zip(batch, names, strict=True)]

    def _with_timer(self, shown: Shown, timer: Shown) -> Condition:
        found, waiting = condition(shown), timer.get("ActiveState") == "active"
        if timer is shown:
            return replace(found, due=_due(timer))
        is_its_own = found.links is not None and timer.get("Unit") in found.links.names
        if self.needs_timer and timer.get("LoadState") == "not-found":
            return Condition(State.MISSING, "no timer")
        if self.needs_timer and not is_its_own:
            return Condition(State.UNKNOWN, "its timer starts another service")
        if not is_its_own:
            return found
        if self.timer and shown.get("Type") != "oneshot":  # many a timer's job is of the default type
            running = {"ActiveState": "activating"} if shown.get("SubState") == "running" else {}
            found = condition(shown | running | {"Type": "oneshot"})
        started = found.started or _time(timer.get("LastTriggerUSec"))
        return replace(
            found, started=started, due=_due(timer) if waiting else None, timer_off=self.needs_timer and not waiting
        )

    def act_argv(self, verb: Verb) -> Argv:
        # A job can take hours, so it is watched and not waited for.
        arguments = ("start", "--no-block") if verb is Verb.RUN else (verb.value,)
        return systemctl(self.scope, "--no-ask-password", *arguments, self.name)

    def recover_argv(self) -> Argv:
        # A unit that has used up its start limit refuses every start until this.
        return systemctl(self.scope, "--no-ask-password", "reset-failed", self.name)

    def _journal(self, lines: int) -> Argv:
        return ("journalctl", "--user-unit" if self.scope == "user" else "--unit", self.name, "--lines", str(lines))

    def inspect_argv(self) -> Argv:
        return self._journal(50)

    def log_argv(self) -> Argv:
        return (*self._journal(LOG_LINES), "--no-pager", "--no-hostname")

    def _events(self, lines: int, *events: str) -> Argv:
        about = (f"USER_UNIT={self.name}", "_COMM=systemd") if self.scope == "user" else (f"UNIT={self.name}", "_PID=1")
        return ("journalctl", "--quiet", "--no-pager", "--output=json", f"--lines={lines}", *about, *events)

    def death_argv(self) -> Argv:
        return self._events(4, *(f"MESSAGE_ID={event}" for event in (_PROCESS_EXITED, _UNIT_FAILED)))

    def parse_death(self, ran: Ran) -> Reading[str] | None:
        death, exits = None, dict[str, Shown]()
        for entry, run, when in _entries(ran):
            if entry["MESSAGE_ID"] == _PROCESS_EXITED:
                code = _EXITED if entry.get("EXIT_CODE") == "exited" else ""
                exits[run] = {"ExecMainCode": code, "ExecMainStatus": entry.get("EXIT_STATUS", "0")}
            elif cause := _cause(exits.get(run, {}) | {"Result": entry.get("UNIT_RESULT", "")}):
                death = Reading(cause, when)
        return death

    def last_run_argv(self) -> Argv:
        return self._events(1, "JOB_TYPE=start")

    def parse_last_run(self, ran: Ran, idle: Condition) -> Condition:
        for entry, run, when in _entries(ran):
            # A start that a condition skipped is "done" too.
            if run and entry.get("JOB_RESULT") == "done" and entry["MESSAGE"].startswith("Finished "):
                if (idle.started or when) <= when + 1:
                    return replace(idle, state=State.FINISHED, invocation=run, finished=when)
            else:
                return replace(idle, started=max(when, idle.started or when))
        return idle


def _entries(ran: Ran) -> Iterator[tuple[Shown, str, float]]:
    """Each journal entry, with the invocation that it is about and its time."""
    for entry in (json.loads(line) for line in ran.stdout.split("\n") if line):
        run = entry.get("USER_INVOCATION_ID") or entry.get("INVOCATION_ID") or ""
        yield entry, run, on_boot_clock(int(entry["__REALTIME_TIMESTAMP"]) / 1e6)


def condition(shown: Shown) -> Condition:
    state, cause = _state(shown)
    restarts, ended = int(shown.get("NRestarts", 0)), _time(shown.get("ExecMainExitTimestamp"))
    death = None
    if state.is_fault and (died := ended or _time(shown.get("StateChangeTimestamp"))):
        # An exhausted crash loop keeps the result of its last exit.
        exhausted = state is State.FAILED and 0 < int(shown.get("StartLimitBurst", 0)) <= restarts
        death = Reading(f"{cause}, and then its start limit" if exhausted and cause else cause, died)
    edges = {edge: _listed(shown, *names) for edge, names in _EDGES.items()}
    actions = (re.sub("-(force|immediate)$", "", action) + ".target" for action in _listed(shown, *_POWER_ACTIONS))
    edges["perils"] = tuple(filter(POWER.fullmatch, (*_listed(shown, "OnFailure"), *actions)))
    names = tuple(dict.fromkeys((shown.get("Id", ""), *_listed(shown, "Names"))))
    return Condition(
        state,
        cause,
        shown.get("InvocationID", ""),
        started=_time(shown.get("ExecMainStartTimestamp")),
        finished=ended if state is State.FINISHED else None,
        restarts=restarts,
        death=death,
        links=Links(names, **edges, cgroup=shown.get("ControlGroup", "")),
    )


def _state(shown: Shown) -> tuple[State, str]:
    active, oneshot = shown.get("ActiveState"), shown.get("Type") == "oneshot"
    match active, shown.get("LoadState"):
        case "inactive", "not-found":
            return State.MISSING, ""
        case "inactive", "bad-setting" | "error":
            return State.FAILED, "a bad unit file"
        case "failed", _:
            return State.FAILED, _cause(shown)
        case "activating", _ if shown.get("SubState", "").startswith("auto-restart"):
            return State.CRASHING, _cause(shown) or "a clean exit"
        case "activating", _:
            return State.WORKING if oneshot else State.STARTING, ""
        case "active" | "reloading" | "refreshing", _:
            return State.RUNNING, ""
        case "deactivating", _:
            return State.STOPPING, ""
        case "inactive", _ if oneshot:
            return State.FINISHED if _succeeded(shown) else State.IDLE, ""
        case "inactive", _:
            return State.STOPPED, ""
    raise ValueError(f"unknown ActiveState {active}")


def _succeeded(shown: Shown) -> bool:
    # reset-failed makes any Result a success, but leaves the exit status.
    ending = tuple(shown.get(name) for name in ("Result", "ExecMainCode", "ExecMainStatus"))
    return bool(shown.get("InvocationID")) and ending == ("success", _EXITED, "0")


def _cause(shown: Shown) -> str:
    if cause := _RESULTS.get(shown.get("Result", "")):
        return cause
    if status := int(shown.get("ExecMainStatus", 0)):
        return f"exit status {status}" if shown.get("ExecMainCode") == _EXITED else f"signal {status}"
    return "too many starts" if shown.get("Result") == "start-limit-hit" else ""


def _listed(shown: Shown, *properties: str) -> tuple[str, ...]:
    text = " ".join(shown.get(name, "") for name in properties)
    return tuple(shlex.split(text) if '"' in text else text.split())


def _time(text: str | None) -> float | None:
    stamp = re.search(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", text or "")
    return on_boot_clock(datetime.fromisoformat(f"{stamp[0]}Z").timestamp()) if stamp else None


def _due(timer: Shown) -> float | None:
    times = [_time(timer.get("NextElapseUSecRealtime"))]
    parts = re.findall(r"([\d.]+)([a-z]+)", timer.get("NextElapseUSecMonotonic", ""))
    if parts and (changed := _time(timer.get("StateChangeTimestamp"))):
        booted = changed - int(timer.get("StateChangeTimestampMonotonic", 0)) / 1e6
        times.append(booted + sum(float(number) * _SPAN_SECONDS.get(unit, 0) for number, unit in parts))
    return min(filter(None, times), default=None)
