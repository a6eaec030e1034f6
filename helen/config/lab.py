"""The settings of hosts and units, and the catalogue's objects that are made from them."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from helen.config import values as v
from helen.config.section import MisplacedError, Section
from units import checks
from units.catalogue import Host, Kind, Unit, Verb
from units.command import Commands
from units.container import Container, container_name
from units.disk import FULL_PERCENT, Filesystem, mount_point
from units.kubernetes import Workload, workload
from units.prometheus import MAX_SAMPLE_AGE_SECONDS, Query, selectors
from units.systemd import Scope, Systemd, sibling, unit_name

_ONLY_FOR = {
    "systemd": ("scope", "timer", "every", "health"),
    "docker": ("health",),
    "podman": ("health",),
    "kubernetes": ("namespace", "context", "replicas", "health"),
    "command": ("scope", "every", "health"),
    "check": ("below",),
    "disk": ("above",),
    "prometheus": ("unit", "above", "below", "max_age"),
}
"""Each kind's key, with the settings that mean something only beside it."""


class HostSettings(Section):
    ssh: v.Destination | None = None
    key: v.Location | None = None
    mac: v.Mac | None = None
    broadcast: v.Broadcast = "255.255.255.255"

    @model_validator(mode="after")
    def _has_a_use(self) -> Self:
        if self.ssh is None and self.mac is None:
            raise ValueError("needs `ssh:`, such as `ssh: helen@atlas.lan`, or a `mac:` to wake it by")
        return self

    def host(self, name: str) -> Host:
        mac = bytes.fromhex(self.mac) if self.mac else None
        return Host(name, self.ssh, str(self.key) if self.key else None, mac, v.host_and_port(self.broadcast, 9))


class CommandSettings(Section):
    status: v.Argv
    restart: v.Argv | None = None
    start: v.Argv | None = None
    stop: v.Argv | None = None
    run: v.Argv | None = None
    logs: v.Argv | None = None
    timeout: v.PositiveDuration = 30.0


class UnitSettings(Section):
    systemd: Annotated[str, AfterValidator(unit_name)] | None = None
    docker: Annotated[str, AfterValidator(container_name)] | None = None
    podman: Annotated[str, AfterValidator(container_name)] | None = None
    kubernetes: Annotated[str, v.passing(workload)] | None = None
    command: CommandSettings | None = None
    check: Annotated[str, v.passing(checks.from_url)] | None = None
    disk: Annotated[str, AfterValidator(mount_point)] | None = None
    prometheus: Annotated[str, v.passing(selectors)] | None = None
    host: v.Text | None = None
    aliases: v.Several[v.Name] = ()
    health: Annotated[str, v.passing(checks.from_url)] | None = None
    allow: v.Several[v.AnyCase[Verb]] = ()
    cost: v.Sentence = ""
    settle: v.Duration = 3.0
    ready: v.Duration | None = None
    scope: v.AnyCase[Scope] = "system"
    timer: Annotated[str, AfterValidator(lambda text: unit_name(f"{text.removesuffix('.timer')}.timer"))] | None = None
    every: v.Interval | None = None
    namespace: Annotated[str, v.passing(lambda text: workload(f"{text}/deploy/x"))] | None = None
    context: v.Word | None = None
    replicas: Annotated[int, Field(ge=1, le=1000)] = 1
    unit: v.UnitOfMeasure = ""
    above: v.Limit | None = None
    below: v.Limit | None = None
    max_age: v.PositiveDuration = MAX_SAMPLE_AGE_SECONDS

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        keys = [key for key in _ONLY_FOR if getattr(self, key) is not None]
        if len(keys) != 1:
            raise ValueError(f"needs exactly one of {', '.join(_ONLY_FOR)}, such as `systemd: jellyfin.service`")
        for name in self.model_fields_set - set(_ONLY_FOR[keys[0]]):
            if owners := [f"`{key}:`" for key, names in _ONLY_FOR.items() if name in names]:
                raise MisplacedError((name,), f"has no meaning beside `{keys[0]}:`. It goes with {' or '.join(owners)}")
        if self.below is not None and self.check and not self.check.startswith("tls:"):
            raise MisplacedError(("below",), "is the days left of a tls:// check, and has no meaning here")
        if self.kubernetes and workload(self.kubernetes)[0] not in ("", self.namespace or workload(self.kubernetes)[0]):
            raise MisplacedError(("namespace",), "is not the one in `kubernetes:`. Keep one of them")
        for verb in set(self.allow) - self._kind("").verbs:
            fix = f"so add a `{verb}:` command under `command:`" if self.command else "which this kind of unit can't do"
            raise MisplacedError(("allow",), f"has {verb}, {fix}")
        return self

    def _kind(self, prometheus_url: str) -> Kind:
        if self.systemd:
            return self._systemd(self.systemd)
        if name := self.docker or self.podman:
            return Container(name, "docker" if self.docker else "podman")
        if self.kubernetes:
            namespace, sort, name = workload(self.kubernetes)
            return Workload(namespace or self.namespace or "default", sort, name, self.context, self.replicas)
        if self.command:
            changes = tuple((verb, argv) for verb in Verb if (argv := getattr(self.command, verb)))
            return Commands(self.command.status, changes, self.command.timeout, self.command.logs)
        if self.check:
            return checks.from_url(self.check, self.below)
        if self.disk:
            return Filesystem(self.disk, FULL_PERCENT if self.above is None else self.above)
        assert self.prometheus
        series, basis = selectors(self.prometheus)
        limits = self.unit, self.above, self.below, self.max_age
        return Query(prometheus_url, self.prometheus, series, basis, *limits)

    def _systemd(self, name: str) -> Systemd:
        # A timer stands for its job, unless the owner allows a verb that can only be meant for the timer itself.
        if name.endswith(".timer") and set(self.allow) <= {Verb.RUN}:
            return Systemd(unit_name(sibling(name, "service")), self.scope, name, needs_timer=True)
        is_job = name.endswith(".service") and (self.every or Verb.RUN in self.allow)
        timer = self.timer or (sibling(name, "timer") if is_job else None)
        return Systemd(name, self.scope, timer, needs_timer=self.timer is not None)

    def build(self, name: str, host: Host, prometheus_url: str) -> Unit:
        kind, health = self._kind(prometheus_url), checks.from_url(self.health) if self.health else None
        ready = kind.ready_seconds if self.ready is None else self.ready
        return Unit(
            name, kind, host, self.aliases, frozenset(self.allow), self.cost, health, self.settle, ready, self.every
        )
