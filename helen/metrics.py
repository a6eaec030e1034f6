"""What /metrics serves. Every label is a configured name or one of Helen's own words, and never heard text."""

import time
from collections.abc import Callable, Iterator
from itertools import product

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from channels.replies import GaveUp, Reply, Result
from channels.wall.server import Page
from channels.wall.view import Scene
from helen.gate.decision import Route
from units.action import Verdict
from units.catalogue import Verb
from units.reading import now

_BUCKETS = (0.001, 0.005, 0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 2, 5, 15)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)

        def counter(name: str, about: str, **labels: list[str]) -> Counter:
            made = Counter(f"helen_{name}", about, list(labels), registry=self._registry)
            for values in product(*labels.values()):  # a series that appears at 1 shows no increase
                made.labels(*values)
            return made

        self.hops = Histogram(
            "helen_hop_seconds", "Time of each hop.", ["hop"], buckets=_BUCKETS, registry=self._registry
        )
        self.wakes = counter(
            "wakes", "Wakes, and those that the words did not bear out.", result=["accepted", "rejected"]
        )
        self.deliveries = counter("alert_deliveries", "Tries to deliver an alert.", result=["delivered", "failed"])
        self.waiting = Gauge("helen_alerts_waiting", "Alerts that are not yet delivered.", registry=self._registry)
        self._routes = counter("routes", "Sentences, by the gate's route.", route=list(Route))
        self._refusals = counter("refusals", "Refused sentences.", route=[Route.NEVER, Route.UNWIRED])
        self._actions = counter("actions", "Actions, by outcome.", verb=list(Verb), outcome=[*Verdict, "stopped"])

    def watch(self, scene: Callable[[], Scene]) -> None:
        self._registry.register(_Readings(scene))

    def routed(self, route: Route) -> None:
        self._routes.labels(route).inc()
        if route in (Route.NEVER, Route.UNWIRED):
            self._refusals.labels(route).inc()

    def follow(self, reply: Reply) -> None:
        if isinstance(reply, Result):
            self._actions.labels(reply.outcome.action.verb, reply.outcome.verdict).inc()
        elif isinstance(reply, GaveUp):
            self._actions.labels(reply.action.verb, "stopped").inc()

    def page(self) -> Page:
        return Page(generate_latest(self._registry), sort="text/plain; version=0.0.4; charset=utf-8")


class _Readings(Collector):
    def __init__(self, scene: Callable[[], Scene]) -> None:
        self._scene = scene

    def collect(self) -> Iterator[Metric]:
        def gauge(name: str, about: str, *labels: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"helen_{name}", about, labels=labels)

        scene, at, wall_time = self._scene(), now(), time.time()
        states = gauge("unit_state", "1 for the state that a unit is in.", "unit", "host", "state")
        well = gauge("unit_well", "Whether a current reading shows the unit well.", "unit", "host")
        taken = gauge("unit_reading_timestamp_seconds", "When the unit's reading was taken.", "unit", "host")
        for status in scene.overview.statuses:
            labels = [status.unit.name, status.unit.host.name]
            states.add_metric([*labels, status.state(at)], 1)
            well.add_metric(labels, status.is_well(at))
            taken.add_metric(labels, wall_time - status.reading.age(at))
        hosts = gauge("host_reachable", "Whether a host answers.", "host")
        lost = {outage.host for outage in scene.overview.outages if outage.sort == "unreachable"}
        for host in scene.vitals:
            hosts.add_metric([host.name], host not in lost)
        ailing = {ailment.part for ailment in scene.ailments}
        microphone = gauge("microphone_up", "Whether she can hear. Absent with --no-audio.")
        if scene.hearing != "audio off":
            microphone.add_metric([], "hearing" not in ailing)
        state_file = gauge("state_file_ok", "Whether the state file is sound and can be written.")
        state_file.add_metric([], "state file" not in ailing)
        yield from (states, well, taken, hosts, microphone, state_file)
