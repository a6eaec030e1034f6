import asyncio
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.lab import until
from units import disk, probe, runner
from units.action import Action, Outcome, Verdict
from units.catalogue import HERE, Catalogue, Unit, Verb
from units.command import Commands
from units.condition import Condition, State
from units.perform import perform
from units.process import Ran
from units.reach import reach
from units.reading import Basis, Reading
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
    assert {argv[-2] for _, argv in reach(Catalogue((WEB,))) if "--no-ask-password" in argv} == {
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
