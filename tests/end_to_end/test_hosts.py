"""Other machines, over real sshd."""

import json
import re
import shlex
import signal
import socket
import subprocess
from pathlib import Path

from tests.lab import until
from tests.lab.daemon import AGE, AGO, HELEN
from tests.lab.systemd import SLEEPS, unit


def lab(manager, hosts, each, **more):
    names = iter(manager.add_many(each * len(hosts)))
    units = {f"{host} app {n}": unit(next(names), host=host) for host in hosts for n in range(each)}
    return {"hosts": {host: {"ssh": host} for host in hosts}, "units": units, "poll": 1} | more


def test_a_host_has_one_connection_which_ends_with_helen(helen, manager, hosts):
    atlas = hosts.add("atlas")
    helen.configure(**lab(manager, ["atlas"], 12, poll=30)).start()
    helen.says("anything broken", f"All 12 units are fine, {AGE}.")
    assert atlas.count("Starting session") <= 4
    assert helen.ask("restart atlas app 3")["advisory"] == "Restart atlas app 3 on atlas?"
    assert helen.ask("yes")["outcome"] == "verified"
    assert atlas.count("Accepted publickey") == 1
    helen.stop()
    until(lambda: atlas.count("Transferred:") or atlas.count("Disconnected"))


def test_a_dead_host_is_one_finding_and_comes_back_by_itself(helen, manager, hosts):
    atlas, _ = hosts.add("atlas"), hosts.add("nas")
    helen.configure(**lab(manager, ["atlas", "nas"], 4)).start().says("anything broken", "All eight.*")
    atlas.kill()
    reply = helen.says("anything broken", f"Atlas is unreachable, last seen {AGO}. The connection failed, {AGE}.")
    assert reply["telemetry"].startswith("ATTENTION · 4/8 well · atlas UNREACHABLE · ")
    helen.says(
        "restart atlas app 1",
        f"Atlas app 1 is in an unknown state, because atlas is unreachable, {AGE}. I did nothing.",
    )
    assert helen.order("restart nas app 1")["outcome"] == "verified"
    atlas.start()
    helen.says("anything broken", "All eight.*")
    assert "atlas · UNREACHABLE" in helen.says("what changed on atlas today", "I saw two changes.*", 5)["command"]


def test_an_outage_that_she_spoke_of_is_on_record_though_no_poll_saw_it(helen, manager, hosts):
    atlas = hosts.add("atlas")
    helen.configure(**lab(manager, ["atlas"], 1, poll=30)).start().says("anything broken", ".* fine, .*")
    atlas.kill()
    helen.says("is atlas app 0 up", ".*atlas is unreachable.*")
    atlas.start()
    helen.says("is atlas app 0 up", "Atlas app 0 is running.*")
    helen.says("what changed on atlas today", "I saw two changes.*", 0)


def test_hanging_hosts_are_named_and_delay_no_other(helen, manager, hosts):
    servers = [hosts.add(name) for name in ("atlas", "nas", "pi")]
    helen.configure(**lab(manager, ["atlas", "nas", "pi"], 3)).start().says("anything broken", "All nine.*")
    for server in servers[:2]:
        server.signal(signal.SIGSTOP)
    helen.says("anything broken", f"Two things need a look. Atlas is unreachable and nas is unreachable, {AGE}.")
    helen.says("tell me more", f"Atlas is unreachable, last seen {AGO}. It does not answer, {AGE}.", 0)
    helen.says("how much memory is free on nas", "Nas is unreachable.*", 0)
    assert helen.order("restart pi app 0")["outcome"] == "verified"


def test_a_connection_lost_in_mid_restart_is_unknown_and_is_not_retried(helen, manager, hosts, tmp_path):
    atlas = hosts.add("atlas")
    slow = manager.add(f"{SLEEPS}\nExecStop=/bin/sh -c 'echo >>{tmp_path}/stops; sleep 1'")
    helen.configure(hosts={"atlas": {"ssh": "atlas"}}, units={"web": unit(slow, host="atlas")}, poll=1).start()
    helen.ask("restart web")
    with subprocess.Popen([HELEN, "ask", "--json", "yes"], env=helen.environment, stdout=subprocess.PIPE) as waiting:
        until((tmp_path / "stops").exists)
        atlas.kill()
        atlas.start()
        result = json.loads(waiting.stdout.read())
    assert result["outcome"] == "unknown"
    assert "the connection was lost" in result["advisory"]
    helen.says("is web up", "Web is running.*")
    assert (tmp_path / "stops").read_text() == "\n"


def test_a_host_key_that_is_not_known_is_refused(helen, manager, hosts):
    atlas = hosts.add("atlas")
    (hosts.folder / "known_hosts").write_text("")
    with (hosts.folder / "config").open("a") as config:
        config.write("StrictHostKeyChecking no\n")
    helen.configure(**lab(manager, ["atlas"], 1)).start()
    helen.says(
        "anything broken", f"Atlas is unreachable, not seen since I started. Its host key is new or changed, {AGE}."
    )
    assert atlas.count("Accepted") == 0


def fenced(helen, hosts, atlas, **units):
    helen.configure(hosts={"atlas": {"ssh": "atlas", "key": str(hosts.folder / "helen")}}, units=units, poll=1)
    printed = helen.run("fence", "atlas")
    (atlas.home / ".ssh/helen-fence").write_text(printed.stdout)
    line = re.search("^# (restrict,.*)", printed.stdout, re.MULTILINE)[1]
    assert line in printed.stderr
    atlas.authorized_keys.write_text(f"{(hosts.folder / 'user.pub').read_text()}{line}\n")


def test_the_fence_lets_through_exactly_what_the_configuration_allows(helen, manager, hosts, tmp_path):
    atlas, web = hosts.add("atlas"), manager.add(SLEEPS)
    odd = {"command": {"status": ["echo", "it's $(id) `x` *\n\"\\"]}, "host": "atlas"}
    fenced(helen, hosts, atlas, web=unit(web, ["restart"], host="atlas"), odd=odd)
    helen.start().says("anything broken", "All two units are fine.*")
    assert helen.order("restart web")["outcome"] == "verified"
    for question in ("why did web die", "what's eating memory on atlas", "how full is atlas", "is odd up"):
        assert "UNKNOWN" not in helen.ask(question)["telemetry"]
    assert "FENCE" not in helen.run("status").stdout

    def with_her_key(command):
        return hosts.ssh("-i", hosts.folder / "helen", "atlas", command)

    restart = f"systemctl --user --no-ask-password restart {web}"
    assert with_her_key(restart).returncode == 0
    assert with_her_key(shlex.join(odd["command"]["status"])).stdout == f"{odd['command']['status'][1]}\n"
    for command in (restart.replace("restart", "stop"), f"{restart}; touch {tmp_path}/x", f"{restart} other", "*", ""):
        assert with_her_key(command).returncode == 126
    assert not (tmp_path / "x").exists()
    (atlas.home / ".ssh/helen-fence").write_text("")
    helen.says("is odd up", "Odd is in an unknown state.*")
    assert manager.show(web, "ActiveState") == "active"


def test_a_fence_that_is_too_narrow_or_too_wide_is_reported_as_out_of_date(helen, manager, hosts):
    atlas, web = hosts.add("atlas"), manager.add(SLEEPS)
    fenced(helen, hosts, atlas, web=unit(web, ["restart"], host="atlas"))
    text, first = helen.config.read_text(), manager.show(web)
    helen.config.write_text(text.replace("- restart", "- stop"))
    reply = helen.start().says("anything broken", f"Atlas's fence is out of date, {AGE}. .*")
    assert "helen fence atlas" in reply["command"]
    result = helen.order("stop web")
    assert (result["outcome"], manager.show(web)) == ("failed", first)
    assert "because the fence is out of date" in result["advisory"]


def test_a_hosts_readings_agree_with_the_kernels(helen, manager, hosts):
    hosts.add("nas")
    helen.configure(hosts={"nas": {"ssh": "nas"}}).start()
    memory = dict(re.findall(r"(\w+): +(\d+)", Path("/proc/meminfo").read_text()))
    told = helen.says(
        "how much memory is free on the NAS", rf"Memory on nas is \d+ percent used, with .* available, {AGE}."
    )
    used = 100 - 100 * int(memory["MemAvailable"]) / int(memory["MemTotal"])
    assert abs(int(re.search(r"(\d+)%", told["telemetry"])[1]) - used) < 10
    helen.says("what's the load on nas", rf"The load on nas is [\d.]+, on \w+ cores?, {AGE}.")
    helen.says("is the nas up", rf"Nas has been up for \w+ \w+, {AGE}.")
    helen.says("how hot is the nas", rf"(I have no temperature reading from nas|.* is at \d+ degrees Celsius), {AGE}.")
    helen.says("what's eating memory on nas", rf"The most memory on nas goes to .* with .*bytes, {AGE}.")
    helen.says("how full is the NAS?", rf"The .*disk on nas.* is \d+ percent full, with .* free, {AGE}.")
    helen.says("when will it fill up", f"My history of that disk is too short to say, .*{AGE}, computed, not measured.")


def test_waking_a_host_is_t1_and_claims_only_the_packet(helen):
    with socket.socket(type=socket.SOCK_DGRAM) as network:
        network.bind(("127.0.0.1", 0))
        network.settimeout(10)
        desktop = {"mac": "52:54:00:12:34:56", "broadcast": f"127.0.0.1:{network.getsockname()[1]}"}
        reply = helen.configure(hosts={"desktop": desktop}).start().ask("wake up the desktop")
        assert network.recv(200) == b"\xff" * 6 + bytes.fromhex("525400123456") * 16
    assert (reply["tier"], reply["outcome"]) == ("T1", None)
    assert reply["advisory"] == "I sent desktop a wake-up packet. I have not seen it wake."


def test_init_finds_each_hosts_units_allows_nothing_and_never_overwrites(helen, manager, hosts):
    hosts.add("atlas")
    web, job = manager.add(SLEEPS), manager.add("Type=oneshot\nExecStart=/bin/true", start=False)
    timer = manager.add_timer(job, "OnCalendar=2099-01-01")
    assert helen.run("init", "--host", "atlas").returncode == 0
    text, name = helen.config.read_text(), web.removesuffix(".service").replace("-", " ")
    assert f"  {name}: {{systemd: {web}, scope: user}}\n" in text
    assert f"  atlas {name}: {{systemd: {web}, scope: user, host: atlas}}\n" in text
    assert f"{{systemd: {timer}, scope: user}}" in text
    assert "{disk: /" in text
    assert " none of them with `allow`" in helen.run("check").stdout
    helen.start().says(f"is atlas {name} up", ".* is running, .*")
    assert helen.ask(f"restart {name}")["route"] == "never"

    again = helen.run("init")
    assert (again.returncode, helen.config.read_text()) == (1, text)
    assert "--print" in again.stderr
