"""The real docker client against a stand-in engine, and kubectl against a real control plane."""

import asyncio
import json
import signal

import pytest

from helen.config import Settings
from tests.lab import cluster as kubernetes
from tests.lab import engine as docker
from tests.lab.daemon import AGE, AGO
from units.action import Action
from units.catalogue import Verb
from units.condition import Condition, State
from units.perform import perform
from units.reading import Reading, now

ALL = {"allow": ["restart", "start", "stop"], "settle": 0.3}


@pytest.fixture
def engine(helen):
    with docker.engine() as started:
        helen.environment |= started.environment
        yield started


@pytest.fixture(scope="module")
def _cluster(tmp_path_factory):
    with kubernetes.cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def cluster(helen, _cluster):
    helen.environment |= _cluster.environment | {"KUBECACHEDIR": str(helen.folder / "kube")}
    return _cluster


def states(helen):
    report = json.loads(helen.run("status", "--json").stdout)
    return {row["unit"]: row["state"] for row in report["units"]}


def test_each_state_of_a_container_is_read_for_what_it_is(helen, engine):
    engine.add("plain")
    engine.add("looping", Status="restarting", Restarting=True, ExitCode=1, FinishedAt=docker.stamp())
    engine.add("between", restarts=9)
    engine.add("sick", Health={"Status": "unhealthy", "FailingStreak": 3, "Log": []})
    engine.add("warming", Health={"Status": "starting", "FailingStreak": 0, "Log": []})
    engine.add("frozen", Status="paused", Paused=True)
    engine.add("fat", Status="exited", Running=False, OOMKilled=True, ExitCode=137, FinishedAt=docker.stamp())
    engine.add("off", Status="exited", Running=False, ExitCode=143)
    helen.configure(units={name: {"docker": name} for name in (*engine.containers, "gone")}).start()
    assert states(helen) == {
        "plain": "running",
        "looping": "crashing",
        "between": "crashing",
        "sick": "unhealthy",
        "warming": "starting",
        "frozen": "unhealthy",
        "fat": "failed",
        "off": "stopped",
        "gone": "missing",
    }
    reply = helen.says("why did fat die", f"Fat died {AGO}, with out of memory. Its log is on screen.")
    assert reply["command"] == "# booting\n#  [2Jout of cheese\ndocker logs --tail 50 fat"
    engine.stop()
    helen.says("check now", f"Nine units on this machine can't be read. Docker did not answer, {AGE}.")


def test_containers_that_share_anothers_network_are_named_and_protected(helen, engine):
    engine.add("vpn", "a" * 64)
    engine.add("torrents", network="container:" + "a" * 64)
    engine.add("indexer", network="container:vpn")
    engine.add("spare", network="container:vpn", Status="exited", Running=False)
    engine.add("bystander", network="vpn")
    units = {name: {"docker": name} for name in engine.containers}
    units |= {name: units[name] | ALL for name in ("vpn", "torrents")}
    helen.configure(units=units).start()
    refusal = "That would reach a unit that does not allow it, so I did nothing. It would disconnect indexer."
    assert [helen.ask(f"{verb} vpn")["advisory"] for verb in ("restart", "stop")] == [refusal] * 2
    helen.stop()
    helen.configure(units=units | {"indexer": units["indexer"] | ALL}).start()
    assert helen.ask("restart vpn")["advisory"].endswith("which also disconnects torrents and indexer?")
    assert helen.ask("restart torrents")["advisory"] == "Restart torrents on this machine?"
    assert engine.changes == []


def test_a_missing_name_never_falls_back_to_another_containers_id(helen, engine):
    engine.add("precious", "db" + "0" * 62)
    helen.configure(units={"database": {"docker": "db"} | ALL}).start()
    helen.says("restart the database", f"Database is missing, {AGE}. I did nothing.")
    assert (helen.ask("yes")["outcome"], engine.changes) == (None, [])


def test_a_containers_restart_stop_and_start_are_verified_by_what_follows(helen, engine):
    engine.add("web")
    helen.configure(units={"web": {"docker": "web", "ready": 0.5} | ALL}).start()
    assert [helen.order(f"{verb} web")["outcome"] for verb in ("restart", "stop", "start")] == ["verified"] * 3
    assert engine.changes == [("restart", "web"), ("stop", "web"), ("start", "web")]
    for health, outcome in (("starting", "unknown"), ("unhealthy", "failed")):
        engine.after_start = {"Health": {"Status": health, "FailingStreak": 0, "Log": []}}
        assert helen.order("restart web")["outcome"] == outcome


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
def test_a_rollout_is_verified_once_every_pod_is_new_and_ready(helen, cluster, kind):
    app = kind.lower()
    cluster.add(kind, app, "media")
    helen.configure(units={"web": {"kubernetes": f"media/{app}/{app}", "allow": "restart", "settle": 0.3}}).start()
    helen.says("is web up", f"Web is running, {AGE}.", 30)
    before = cluster.pods(app)
    assert helen.order("restart web")["outcome"] == "verified"
    assert len(cluster.pods(app) - before) == len(before)
    assert not cluster.pods(app) & before


def test_a_crash_loop_fails_at_once_a_hang_is_bounded_and_a_cure_is_seen(helen, cluster):
    cluster.add("Deployment", "moody")
    helen.configure(units={"web": {"kubernetes": "deploy/moody", "ready": 8, "settle": 1} | ALL}).start()
    helen.says("is web up", "Web is running.*", 30)
    cluster.fates["moody"] = "crashes"
    result = helen.order("restart web")
    assert result["outcome"] == "failed"
    assert "keeps crashing, with out of memory" in result["advisory"]
    helen.says("why did web die", f"Web died {AGO}, with out of memory. .*")
    cluster.fates["moody"] = "runs"
    assert helen.order("restart web")["outcome"] == "verified"
    cluster.fates["moody"] = "hangs"
    assert helen.order("restart web")["outcome"] == "unknown"


def test_a_restart_straight_after_a_failed_one_is_not_refused_by_kubectl(cluster, monkeypatch):
    cluster.add("Deployment", "hasty")
    monkeypatch.setenv("KUBECONFIG", cluster.environment["KUBECONFIG"])
    (web,) = Settings(units={"web": {"kubernetes": "default/deploy/hasty"} | ALL}).catalogue()
    crashing = Reading(Condition(State.CRASHING), now())

    async def at_once(_):
        return crashing

    async def restarts():
        return [(await perform(Action(Verb.RESTART, web), crashing, at_once)).cause for _ in range(4)]

    assert asyncio.run(restarts()) == [""] * 4


def test_no_replicas_is_stopped_and_a_silent_cluster_is_unknown(helen, cluster):
    cluster.add("Deployment", "idle", replicas=0)
    units = {"web": {"kubernetes": "deployment/idle", "replicas": 2} | ALL, "ghost": {"kubernetes": "other/sts/idle"}}
    helen.configure(units=units).start().says("is web up", f"Web is stopped, {AGE}.")
    helen.says("is ghost up", f"Ghost is missing, {AGE}.")
    assert (helen.order("start web")["outcome"], len(cluster.pods("idle"))) == ("verified", 2)
    assert (helen.order("stop web")["outcome"], len(cluster.pods("idle"))) == ("verified", 0)
    helen.ask("start web")
    cluster.server.send_signal(signal.SIGSTOP)
    try:
        helen.says("yes", "Web is in an unknown state, .* I did nothing.", 0)
    finally:
        cluster.server.send_signal(signal.SIGCONT)


def test_init_finds_containers_and_workloads(helen, engine, cluster):
    engine.add("immich-immich_server-1")
    cluster.add("StatefulSet", "postgres", "data")
    text = helen.run("init", "--print").stdout
    assert "  immich server: {docker: immich-immich_server-1}\n" in text
    assert "  postgres: {kubernetes: data/statefulset/postgres}\n" in text
    assert not helen.config.exists()
