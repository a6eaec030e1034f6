import asyncio
import json
import math
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lab import until
from units import disk, probe, runner, vitals
from units.action import Action, Outcome, Verdict
from units.catalogue import HERE, Catalogue, Unit, Verb
from units.command import Commands
from units.condition import Condition, Links, State
from units.container import Container
from units.disk import Filesystem
from units.kubernetes import Workload
from units.memory import Memory
from units.perform import perform
from units.process import Ran
from units.prometheus import selectors
from units.reach import reach
from units.reading import Basis, Reading
from units.spread import spread
from units.systemd import Systemd, unit_name

WEB = Unit("web", Systemd("web.service"), allow=frozenset({Verb.RESTART}))


def sh(script):
    return ("sh", "-c", script)


def restart(status, command):
    unit = Unit(
        "x", Commands(status, ((Verb.RESTART, command),), 0.5), allow=WEB.allow, settle_seconds=0.1, ready_seconds=0.3
    )

    async def act():
        return await perform(Action(Verb.RESTART, unit), await probe.read(unit), probe.read)

    outcome = asyncio.run(act())
    return outcome.verdict, outcome.cause


@pytest.mark.parametrize(
    "after",
    [
        pytest.param(Reading(Condition(State.RUNNING, invocation="new"), 4), id="taken before the action"),
        pytest.param(Reading(Condition(State.RUNNING, invocation="old"), 6), id="the same invocation"),
        pytest.param(Reading(Condition(State.RUNNING), 6), id="no invocation"),
        pytest.param(Reading(Condition(State.UNHEALTHY, invocation="new"), 6), id="unhealthy"),
        pytest.param(Reading(Condition(State.RUNNING, invocation="new"), 6, Basis.COMPUTED), id="computed"),
    ],
)
def test_verified_cannot_be_built_without_evidence(after):
    with pytest.raises(ValueError, match="verifies"):
        Outcome(
            Action(Verb.RESTART, WEB),
            Verdict.VERIFIED,
            Reading(Condition(State.RUNNING, invocation="old"), 1),
            after,
            5,
        )


def test_a_verb_that_is_not_allowed_has_no_command():
    with pytest.raises(PermissionError):
        _ = Action(Verb.STOP, WEB).argv
    assert {
        argv[-2] for _, argv in reach(Catalogue((WEB,))) if "--no-ask-password" in argv and "web.service" in argv
    } == {
        "restart",
        "reset-failed",
    }


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (("true",), (Verdict.UNKNOWN, "I saw no new run")),
        (sh("exit 4"), (Verdict.FAILED, "the command exited with status 4")),
        (("sleep", "60"), (Verdict.UNKNOWN, "the command timed out")),
        (("yes",), (Verdict.UNKNOWN, "the command printed too much")),
        (("/no/such/program",), (Verdict.FAILED, "the command could not be started")),
    ],
)
def test_a_command_that_changes_nothing_is_never_a_success(command, expected):
    assert restart(("echo", "pid-1"), command) == expected


def test_a_new_invocation_that_stays_up_is_verified(tmp_path):
    (tmp_path / "pid").write_text("1")
    assert restart(("cat", f"{tmp_path}/pid"), sh(f"echo 2 >{tmp_path}/pid")) == (Verdict.VERIFIED, "")


def test_a_command_that_times_out_is_ended_with_its_children():
    ran = asyncio.run(runner.run(HERE, sh("sleep 60 & echo $!; wait"), 0.3))
    status = Path(f"/proc/{int(ran.stdout)}/status")

    def gone():
        with suppress(OSError):
            return "zombie" in status.read_text()
        return True

    assert until(gone)


def test_a_command_that_leaves_a_daemon_holding_its_output_still_returns():
    ran = asyncio.run(runner.run(HERE, sh("sleep 2 & echo started"), 1.5))
    assert (ran.status, ran.stdout) == (0, "started\n")


def test_arguments_reach_the_program_as_they_are():
    assert (
        asyncio.run(runner.run(HERE, (sys.executable, "-c", "import sys; print(sys.argv[1])", "$(id); *"), 5)).stdout
        == "$(id); *\n"
    )


@pytest.mark.parametrize(
    "name", ["*", "web*", "--now", "a b", "", "getty@.service", "reboot.target", "systemd-poweroff", "a\n"]
)
def test_globs_options_and_power_units_are_not_unit_names(name):
    with pytest.raises(ValueError, match="unit"):
        unit_name(name)


PROPERTIES = st.dictionaries(
    st.sampled_from(["LoadState", "ActiveState", "SubState", "Type", "Result", "ExecMainStatus", "InvocationID"]),
    st.sampled_from(["active", "inactive", "failed", "activating", "oneshot", "not-found", "success", "0", "1"])
    | st.text(max_size=4),
)


@given(PROPERTIES)
def test_systemd_output_is_only_read_as_running_when_it_says_active(shown):
    kind = Systemd("x.service")
    with suppress(ValueError):
        (condition,) = kind.parse([kind], Ran(0, "\n".join(f"{name}={value}" for name, value in shown.items())))
        assert (condition.state is State.RUNNING) == (shown.get("ActiveState", "").strip() == "active")


@given(st.text("abc /%1", min_size=1).map(lambda text: f"/{text}"), st.integers(0, 100), st.integers(0, 2**40))
def test_df_rows_are_read_whatever_the_mount_point_is_called(mount, percent, free):
    table = f"Filesystem 1024-blocks Used Available Capacity Mounted on\n/dev/my disk 9 9 {free} {percent}% {mount}\n"
    assert disk.parse(table) == (disk.Disk(mount, percent, free * 1024),)


KINDS = [Systemd("x.service"), Container("x"), Workload("default", "deployment", "x"), Filesystem("/")]
FRAGMENTS = [
    '["/x","id",0,{',
    '"Status":"running"',
    "}]",
    "\t",
    "\n",
    "Deployment",
    "default",
    "x",
    "{}",
    "1",
    "=",
    "[",
]


@given(st.sampled_from(KINDS), st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3)), st.integers(0, 2))
def test_a_garbled_answer_is_never_well(kind, parts, status):
    with suppress(*probe.NONSENSE):
        (condition,) = kind.parse([kind], Ran(status, "".join(parts)))
        assert not condition.state.is_well


@given(
    st.lists(st.sampled_from(["/proc/meminfo:MemTotal:", "/proc/uptime:", "temperature ", "\n", "9" * 400, ".", "0"]))
)
def test_garbled_vitals_are_missing_or_finite(parts):
    found = vitals.parse("".join(parts))
    assert found.memory_percent is None
    assert all(math.isfinite(number or 0) for number in (found.celsius, found.uptime_seconds))


def test_podman_is_read_as_docker_is():
    web, gone = Container("web", "podman"), Container("gone", "podman")
    state = {
        "Status": "running",
        "StartedAt": "2021-09-16T06:09:09.033564436-04:00",
        "Healthcheck": {"Status": "unhealthy"},
    }
    ran = Ran(125, json.dumps(["web", "99f6", 0, state, "pasta"]), "Error: no such container gone")
    assert [found.state for found in web.parse([web, gone], ran)] == [State.UNHEALTHY, State.MISSING]


def test_a_jobs_result_outlives_a_reboot_unless_a_later_run_is_unaccounted_for():
    job, memory = Unit("backup", Systemd("backup.service"), every_seconds=100), Memory()

    def judged(at, state, **more):
        return memory.judge(job, Reading(Condition(state, **more), at)).value.state

    assert judged(1010, State.FINISHED, invocation="a", finished=1000) is State.FINISHED
    assert judged(1020, State.IDLE, started=990) is State.FINISHED
    assert judged(1030, State.IDLE, started=1025) is State.IDLE
    assert judged(1101, State.IDLE) is State.OVERDUE
    assert judged(1110, State.WORKING, invocation="b", started=1105) is State.WORKING
    assert judged(1300, State.WORKING, invocation="b", started=1105) is State.OVERDUE
    assert judged(1310, State.FAILED, invocation="b", started=1305) is State.FAILED
    assert judged(1320, State.IDLE) is State.IDLE


def test_restarting_docker_reaches_its_running_containers():
    daemon = Unit("docker", Systemd("docker.service"), allow=WEB.allow)
    running, stopped = (Unit(name, Container(name)) for name in ("running", "stopped"))
    own = Condition(State.RUNNING, links=Links(("docker.service",)))
    found = spread(
        Action(Verb.RESTART, daemon), own, Catalogue((daemon, running, stopped)), lambda u: Condition(State(u.name))
    )
    assert [touch.name for touch in asyncio.run(found).forbidden] == ["running"]


def test_a_query_is_aged_by_its_current_series_and_not_by_those_it_looks_back_at():
    assert selectors('rate(a{b="c"}[5m]) - a offset 1d') == (('a{b="c"}',), Basis.COMPUTED)
