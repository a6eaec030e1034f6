"""Finds what a host runs. Nothing that is found allows anything."""

import asyncio
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

from units import runner, systemd, vitals
from units.catalogue import HERE, Catalogue, Host, Kind, Unit
from units.container import Container, Engine, container_name
from units.disk import Filesystem, mount_point
from units.kubernetes import Workload, kubectl, workload
from units.probe import NONSENSE
from units.systemd import Scope, Systemd

_SCOPES: tuple[Scope, ...] = ("system", "user")
_ENGINES: tuple[Engine, ...] = ("docker", "podman")
_MOST_NAME_WORDS = 4
_WORKLOADS = r'--output=jsonpath={range .items[*]}{.metadata.namespace}/{.kind}/{.metadata.name}{"\n"}{end}'
_PLUMBING = re.compile(
    r"(systemd-|user@|user-runtime-dir@|(serial-|container-|console-)?getty|dbus|xdg-|gvfs|gnome-|plasma-|at-spi|app-"
    r"|run-|ifup@|wpa_supplicant|snapd|apt-daily|e2scrub|dpkg-|fwupd|evolution-|tracker-|org\.).*"
    r"|(polkit|udisks2|upower|rtkit-daemon|accounts-daemon|ModemManager|avahi-daemon|colord|packagekit|irqbalance|man-db"
    r"|motd-news|logrotate|unattended-upgrades|multipathd|pipewire|pipewire-pulse|wireplumber|pulseaudio|gpg-agent"
    r"|ssh-agent|dconf|containerd|helen)\.service"
)


@dataclass(frozen=True)
class Found:
    label: str
    kind: Kind
    host: Host
    plumbing: bool = False
    """Part of the operating system, which few owners ask after."""
    at_rest: bool = False


async def services(host: Host, scope: Scope) -> list[Found]:
    """Each service that is running or has failed, and each that a timer starts."""
    ran, found = await runner.run(host, systemd.everything_argv(scope)), []
    with suppress(*NONSENSE):
        every = systemd.blocks(ran.stdout)
        timers = {shown["Unit"]: shown["Id"] for shown in every if shown.get("Unit") and _is_up(shown, ".timer")}
        for shown in sorted(every, key=lambda shown: shown["Id"]):
            name = shown["Id"]
            stays = _is_up(shown, ".service") and shown["SubState"] != "exited"
            if (stays or name in timers) and _accepts(systemd.unit_name, name):
                kind = Systemd(name, scope, timers.get(name), name in timers)
                found.append(
                    Found(name.removesuffix(".service"), kind, host, bool(_PLUMBING.fullmatch(name)), not stays)
                )
    return found


async def containers(host: Host, engine: Engine) -> list[Found]:
    names = await _lines(host, (engine, "container", "ls", "--format", "{{.Names}}"), container_name)
    # Compose calls a container PROJECT-SERVICE-1.
    return [Found(re.sub(r"[-_]1$", "", name), Container(name, engine), host) for name in names]


async def workloads(host: Host) -> list[Found]:
    argv = kubectl(None, "get", "--all-namespaces", "deployments,statefulsets,daemonsets", _WORKLOADS)
    places = map(workload, await _lines(host, argv, workload))
    return [Found(name, Workload(space, sort, name), host, space == "kube-system") for space, sort, name in places]


async def disks(host: Host) -> list[Found]:
    mounts = sorted(disk.mount for disk in (await vitals.read(host)).value.disks if _accepts(mount_point, disk.mount))
    return [
        Found(f"{PurePath(m).name or 'root'} disk", Filesystem(m), host, m.startswith(("/boot", "/var/lib/", "/etc/")))
        for m in mounts
    ]


async def everything(host: Host) -> list[Found]:
    searches = (*(services(host, s) for s in _SCOPES), *(containers(host, e) for e in _ENGINES))
    return [found for group in await asyncio.gather(*searches, workloads(host), disks(host)) for found in group]


def named(everything: Iterable[Found], key: Callable[[str], str]) -> list[Unit]:
    """With names that can be said. `key` is equal for two that are said alike."""
    units: dict[str, Unit] = {}
    for found in everything:
        parts = re.findall(r"[A-Za-z0-9]+", re.sub(r"\\x..", " ", found.label))
        base = " ".join(list(dict.fromkeys(parts))[:_MOST_NAME_WORDS]) or "unit"
        place = "user" if found.host == HERE else found.host.name.split()[0]
        wanted = (base, *([f"{place} {base}"] if found.host != HERE or _is_users(found.kind) else ()))
        numbered = (f"{wanted[-1]} {number}" for number in range(2, len(units) + 3))
        name = next(name for names in (wanted, numbered) for name in names if key(name) not in units)
        units[key(name)] = Unit(name, found.kind, found.host)
    return list(units.values())


async def discover(key: Callable[[str], str]) -> Catalogue:
    """This machine's running and failed services, for a Helen who has no configuration."""
    groups = await asyncio.gather(*(services(HERE, scope) for scope in _SCOPES))
    return Catalogue(tuple(named((found for group in groups for found in group if not found.at_rest), key)))


def _is_users(kind: Kind) -> bool:
    return isinstance(kind, Systemd) and kind.scope == "user"


def _is_up(shown: systemd.Shown, suffix: str) -> bool:
    return shown["Id"].endswith(suffix) and shown["ActiveState"] != "inactive"


def _accepts(rule: Callable[[str], object], text: str) -> bool:
    with suppress(ValueError):
        return bool(rule(text))
    return False


async def _lines(host: Host, argv: Sequence[str], rule: Callable[[str], object]) -> list[str]:
    ran = await runner.run(host, tuple(argv))
    return sorted(line for line in ran.stdout.splitlines() if ran.status == 0 and _accepts(rule, line))
