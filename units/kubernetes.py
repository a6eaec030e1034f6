"""Deployments, stateful sets and daemon sets, through kubectl."""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from units.catalogue import Program, Verb
from units.condition import Condition, State
from units.container import iso_time
from units.process import LOG_LINES, Argv, Ran
from units.reading import Reading

_SORTS = {"deployment": "deploy", "statefulset": "sts", "daemonset": "ds"}
_SPELLINGS = {spelling: sort for sort, short in _SORTS.items() for spelling in (sort, f"{sort}s", short)}
_LABEL = r"[a-z0-9][a-z0-9.-]{0,252}"
_RESTARTED = r"metadata.annotations.kubectl\.kubernetes\.io/restartedAt"
_STUCK = {
    "ImagePullBackOff": "an image that can't be pulled",
    "InvalidImageName": "an image that can't be pulled",
    "CreateContainerConfigError": "a missing secret or setting",
}


class _Row(NamedTuple):
    """Only these fields are asked for, since the whole record has the pods' environment in it."""

    kind: str
    namespace: str
    name: str
    uid: str
    generation: str
    deleted: str
    owner_kind: str
    owner: str
    restarted: str
    template_restarted: str
    replicas: str
    status: str


_FIELDS = (
    "kind",
    *(f"metadata.{name}" for name in ("namespace", "name", "uid", "generation", "deletionTimestamp")),
    *(f"metadata.ownerReferences[0].{name}" for name in ("kind", "name")),
    *(_RESTARTED, f"spec.template.{_RESTARTED}", "spec.replicas", "status"),
)
_OUTPUT = "--output=jsonpath={range .items[*]}" + r'{"\t"}'.join(f"{{.{name}}}" for name in _FIELDS) + r'{"\n"}{end}'


def workload(text: str) -> tuple[str, str, str]:
    """[NAMESPACE/]KIND/NAME, with the namespace left empty if it is not given."""
    parts = re.fullmatch(rf"(?:({_LABEL})/)?([A-Za-z]+)(?:\.apps)?/({_LABEL})", text)
    if not parts or parts[2].lower() not in _SPELLINGS:
        raise ValueError("must be deployment/NAME, statefulset/NAME or daemonset/NAME, with no glob or option")
    return parts[1] or "", _SPELLINGS[parts[2].lower()], parts[3]


@dataclass(frozen=True)
class Workload(Program):
    namespace: str
    sort: str
    name: str
    context: str | None = None
    replicas: int = field(default=1, compare=False)
    """What a start scales it to."""
    ready_seconds = 120.0
    rest_seconds = 1.0
    """A restart is a time stamp in whole seconds, and kubectl fails if that has not changed."""

    @property
    def batch(self) -> Hashable:
        return Workload, self.context

    @property
    def verbs(self) -> frozenset[Verb]:
        return frozenset({Verb.RESTART} if self.sort == "daemonset" else set(Verb) - {Verb.RUN})

    def _on_it(self, *arguments: str) -> Argv:
        return kubectl(self.context, f"--namespace={self.namespace}", *arguments, f"{self.sort}/{self.name}")

    def read_argv(self, batch: Sequence[Self]) -> Argv:
        # One namespace where that will do, since reading them all needs wider rights.
        alone = all(unit.namespace == self.namespace for unit in batch)
        sorts = ",".join(sorted({f"{unit.sort}s" for unit in batch}))
        where = f"--namespace={self.namespace}" if alone else "--all-namespaces"
        return kubectl(self.context, where, "get", f"{sorts},pods", _OUTPUT)

    def parse(self, batch: Sequence[Self], ran: Ran) -> list[Condition]:
        if ran.status != 0:
            return [Condition(State.UNKNOWN, "Kubernetes did not answer", output=ran.stderr)] * len(batch)
        workloads, pods = {}, defaultdict(list)
        for row in (_Row(*line.split("\t")) for line in ran.stdout.split("\n") if line):
            if row.kind != "Pod":
                workloads[row.namespace, row.kind.lower(), row.name] = row
            elif row.owner_kind == "ReplicaSet":
                pods[row.namespace, "deployment", row.owner.rpartition("-")[0]].append(row)
            else:
                pods[row.namespace, row.owner_kind.lower(), row.owner].append(row)
        places = [(unit.namespace, unit.sort, unit.name) for unit in batch]
        return [_condition(workloads[at], pods[at]) if at in workloads else Condition(State.MISSING) for at in places]

    def act_argv(self, verb: Verb) -> Argv:
        if verb is Verb.RESTART:
            return self._on_it("rollout", "restart")
        return self._on_it("scale", f"--replicas={self.replicas if verb is Verb.START else 0}")

    def right_argvs(self, verbs: frozenset[Verb]) -> list[Argv]:
        parts = {() if verb is Verb.RESTART else ("--subresource=scale",) for verb in verbs}
        return [self._on_it("auth", "can-i", *part, "patch") for part in sorted(parts)]

    def inspect_argv(self) -> Argv:
        return self._on_it("describe")

    def log_argv(self) -> Argv:
        return self._on_it("logs", "--all-containers", f"--tail={LOG_LINES}")


def is_granted(ran: Ran) -> bool:
    return ran.stdout.strip() == "yes"


def kubectl(context: str | None, *arguments: str) -> Argv:
    return ("kubectl", "--request-timeout=8s", *((f"--context={context}",) if context else ()), *arguments)


def _condition(row: _Row, pods: Sequence[_Row]) -> Condition:
    # The pods that a restart is replacing say nothing of how it went.
    current = [pod for pod in pods if not pod.deleted and pod.restarted == row.template_restarted]
    statuses = [json.loads(pod.status or "{}") for pod in current]
    containers = [c for s in statuses for c in (*s.get("initContainerStatuses", ()), *s.get("containerStatuses", ()))]
    restarts = sum(container.get("restartCount", 0) for container in containers)
    starts = (iso_time(container.get("state", {}).get("running", {}).get("startedAt")) for container in containers)
    death = max(filter(None, map(_death, containers)), key=lambda death: death.taken, default=None)
    found = Condition(
        State.UNKNOWN,
        invocation=f"{row.uid} {row.generation} {restarts}",
        started=max(filter(None, starts), default=None),
        restarts=restarts,
        death=death,
    )
    waiting = [container.get("state", {}).get("waiting", {}).get("reason") for container in containers]
    if "CrashLoopBackOff" in waiting and row.replicas != "0":
        return replace(found, state=State.CRASHING, cause=death.value if death else "")
    stuck = next((_STUCK[reason] for reason in waiting if reason in _STUCK and row.replicas != "0"), "")
    state, cause = (State.FAILED, stuck) if stuck else _rollout(row, any(pod.deleted for pod in pods))
    return replace(found, state=state, cause=cause)


def _rollout(row: _Row, pods_are_ending: bool) -> tuple[State, str]:
    status = json.loads(row.status or "{}")
    if row.kind == "DaemonSet":
        names = ("currentNumberScheduled", "updatedNumberScheduled", "numberReady")
        wanted = status.get("desiredNumberScheduled", 0)
    else:
        names, wanted = ("replicas", "updatedReplicas", "readyReplicas"), int(row.replicas)
    present, updated, ready = (status.get(name, 0) for name in names)
    if status.get("observedGeneration", 0) < int(row.generation):
        return State.STOPPING if row.replicas == "0" else State.STARTING, ""
    if not wanted:  # which `kubectl rollout status` calls a success
        return State.STOPPING if present or pods_are_ending else State.STOPPED, ""
    if any(entry.get("reason") == "ProgressDeadlineExceeded" for entry in status.get("conditions", ())):
        return State.FAILED, "a stalled rollout"
    if updated < wanted or present > wanted:
        return State.STARTING, ""
    return (State.DEGRADED, f"{ready} of {wanted} ready") if ready < wanted else (State.RUNNING, "")


def _death(container: dict[str, Any]) -> Reading[str] | None:
    ended = container.get("lastState", {}).get("terminated", {})
    when = iso_time(ended.get("finishedAt"))
    cause = "out of memory" if ended.get("reason") == "OOMKilled" else f"exit status {int(ended.get('exitCode', 0))}"
    return Reading(cause, when) if when else None
