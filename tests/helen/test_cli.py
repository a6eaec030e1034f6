import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from helen.config.schema import json_schema
from helen.handlers.manual import manual
from tests.lab.daemon import HELEN

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "config/helen.yaml"


def test_explain_gives_one_line_for_each_line_of_input(helen):
    lines = helen.lines(
        "explain",
        "--json",
        "--config",
        EXAMPLE,
        input="\ufeffHey Helen, bounce the media server.\r\n\nstop jellyfin\nyes\n",
    )
    assert [[line[key] for key in ("heard", "route", "verb", "unit", "tier")] for line in lines] == [
        ["bounce the media server.", "handler", "restart", "jellyfin", "T2"],
        ["", "clarify", None, None, None],
        ["stop jellyfin", "never", "stop", "jellyfin", "T3"],
        ["yes", "confirm", None, None, None],
    ]


def test_typed_escape_codes_do_not_reach_the_terminal(helen):
    assert "\x1b" not in helen.run("--config", EXAMPLE, "explain", "\x1b[2Jrestart \x1b]0;x").stdout


def test_the_configuration_is_the_option_then_the_variable_then_the_default(helen, tmp_path):
    assert "read-only" in helen.run("check").stdout
    assert str(helen.configure().config) in helen.run("check").stdout
    helen.environment["HELEN_CONFIG"] = str(tmp_path / "absent.yaml")
    missing = helen.run("check")
    assert (missing.returncode, missing.stderr) == (
        2,
        f"{tmp_path}/absent.yaml: cannot be read: No such file or directory.\n",
    )
    assert "is valid" in helen.run("check", "--config", EXAMPLE).stdout


@pytest.mark.parametrize("arguments", [("ask", "yes"), ("status",), ("report",), ("reload",)])
def test_with_no_daemon_the_exit_status_is_3(helen, arguments):
    ran = helen.run(*arguments)
    assert ran.returncode == 3
    assert "helen run" in ran.stderr


def test_a_frozen_daemon_is_no_daemon_and_gets_no_sentence_when_it_thaws(helen):
    helen.configure().start().process.send_signal(signal.SIGSTOP)
    assert helen.run("ask", "yes").returncode == 3
    helen.process.send_signal(signal.SIGCONT)
    helen.ask("what time is it")
    assert "confirm" not in helen.log


def test_a_second_daemon_refuses_to_start(helen):
    second = helen.configure().start().run("run", "--no-audio", timeout=30)
    assert second.returncode == 1
    assert "already running" in second.stderr
    assert helen.ask("what can you do")["route"] == "handler"


def test_the_time_is_in_the_configured_zone(helen):
    assert helen.configure(timezone="Asia/Tokyo").start().ask("what time is it")["telemetry"].endswith("JST")


def test_follow_ups_are_about_the_last_reply(helen):
    helen.configure(units={"web": {"command": {"status": "echo 1"}}}).start()
    assert helen.ask("say that again")["advisory"] == "I have not said anything yet."
    helen.ask("is web up")
    assert helen.ask("how old is that reading")["advisory"].startswith("That reading was taken")
    assert helen.ask("say that again")["advisory"].startswith("Web is running, checked")
    assert helen.ask("put that on screen")["command"].startswith("# Web is running, checked")
    assert helen.ask("tell me more")["command"] == "echo 1"


def test_capabilities_lists_only_what_some_unit_allows(helen):
    helen.configure(units={"web": {"systemd": "web", "allow": "restart"}, "db": {"systemd": "db"}})
    listed = json.loads(helen.run("capabilities", "--json").stdout)
    assert [(row["summary"], row["units"]) for row in listed["capabilities"] if row["tier"] == "T2"] == [
        ("restart a unit", ["web"])
    ]
    assert "systemctl --no-ask-password restart web.service" in listed["commands"]


def test_check_warns_of_names_that_sound_alike(helen):
    names = ("sonarr", "sonar", "plex", "flex", "photo backup", "music backup", "grafana")
    ran = helen.configure(units={name: {"systemd": "x"} for name in names}).run("check")
    assert ran.returncode == 0
    assert re.findall("`(.*)` and `(.*)` sound alike", ran.stdout) == [("sonarr", "sonar"), ("plex", "flex")]


def test_bash_completes_commands():
    script = 'eval "$(helen completion bash)"; COMP_LINE="helen cap" COMP_POINT=9; '
    script += "_python_argcomplete helen; echo $COMPREPLY"
    environment = os.environ | {"PATH": f"{Path(HELEN).parent}:{os.environ['PATH']}"}
    assert (
        subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True, check=False).stdout
        == "capabilities\n"
    )


def test_the_manual_matches_the_table():
    assert (ROOT / "docs/commands.md").read_text() == manual(), "run `make docs`"
    assert json.loads((ROOT / "config/helen.schema.json").read_text()) == json_schema(), "run `make docs`"
