"""The wall, in Chromium and in a terminal."""

import json
import os
import pty
import re
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from tests.lab import until
from tests.lab.browser import chromium, green_things
from tests.lab.daemon import HELEN
from tests.lab.servers import free_port, get, http_server, prometheus, relay
from tests.lab.switches import Switch

TOKEN = "0123456789abcdef+/="


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1920, "height": 1080}) as context:
        opened, errors = context.new_page(), []
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
        assert errors == []


def show(page, helen, word="OK", suffix=""):
    page.goto(helen.wall + suffix)
    expect(page.locator("#word")).to_have_text(word)


def test_tiles_are_the_telemetry_with_the_worst_first_and_ages_that_count_up(helen, page, tmp_path):
    apple, zebra, requests = Switch(tmp_path, "a"), Switch(tmp_path, "z"), []
    page.on("request", lambda request: requests.append(request.url))
    helen.configure(units={"apple": apple.settings, "z<b>ebra": zebra.settings}, poll=30).start()
    show(page, helen)
    expect(page.locator(".tile").first).to_have_text(re.compile(r"^apple · RUNNING · 3s ago$"))
    zebra.fail()
    glance = helen.ask("is zbebra up")["telemetry"]
    expect(page.locator(".tile").first).to_have_text(re.compile(re.sub(r"\d+s", r"\\d+s", glance)))
    expect(page.locator("#word")).to_have_text("ATTENTION")
    assert page.locator(".tile b").count() == 0
    assert all(url.startswith(helen.wall) for url in requests)


@pytest.mark.parametrize("logs", [False, True])
def test_it_shows_the_exchange_the_countdown_and_the_command_but_logs_only_if_asked(helen, page, tmp_path, logs):
    web = Switch(tmp_path, "web", allow="restart")
    web.settings["command"]["restart"] = "true now"
    helen.configure(units={"web": web.settings}, wall={"listen": "127.0.0.1:0", "logs": logs}).start()
    page.context.grant_permissions(["clipboard-read"])
    show(page, helen)
    expect(page.locator("#hearing")).to_have_text("audio off")
    helen.ask("restart web")
    expect(page.locator("#heard")).to_contain_text("restart web")
    expect(page.locator("#question")).to_have_text("Restart web on this machine?")
    expect(page.locator("#countdown")).to_have_text("27s")
    page.click("#copy")
    assert page.evaluate("navigator.clipboard.readText()").strip() == "true now"
    web.fail()
    assert "hunter2" in helen.ask("why did web die")["command"]
    expect(page.locator("#pending")).to_be_hidden()
    expect(page.locator("#commands")).to_contain_text("web.switch")
    assert ("hunter2" in page.content()) == logs
    assert page.locator("img").count() == 0
    helen.ask("mute web for two hours")
    expect(page.locator("#notices")).to_contain_text(re.compile("MUTED · web (2h|120m) left"))


@pytest.mark.parametrize("fault", ["frozen", "killed", "cut off"])
def test_in_silence_nothing_stays_green_and_it_recovers_without_a_reload(helen, page, tmp_path, fault):
    helen.configure(units={"web": Switch(tmp_path, "web").settings}, wall={"listen": free_port()}).start()
    page.add_init_script("const real = Date.now; window.skew = -4e11; Date.now = () => real() + window.skew;")
    with relay(urlsplit(helen.wall).port) as cable:
        page.goto(f"http://127.0.0.1:{cable.port}/")
        expect(page.locator(".tile")).to_have_text(re.compile(r"RUNNING · \ds ago"))
        assert green_things(page)
        page.evaluate("window.skew -= 1e9; window.untouched = true")
        if fault == "cut off":
            cable.connected.clear()
        else:
            helen.process.send_signal(signal.SIGSTOP if fault == "frozen" else signal.SIGKILL)
        try:
            expect(page.locator("#word")).to_have_text("NO CONTACT", timeout=10_000)
            assert not green_things(page)
            expect(page.locator(".tile")).to_have_text(re.compile("^web · UNKNOWN · stale"))
            expect(page.locator("#summary")).to_have_text("contact lost for 9s")
        finally:
            cable.connected.set()
            helen.process.send_signal(signal.SIGCONT)
        if fault == "killed":
            helen.start()
        expect(page.locator("#word")).to_have_text("OK", timeout=15_000)
        assert page.evaluate("window.untouched")


def test_one_tile_goes_stale_by_itself_and_takes_the_verdict_with_it(helen, page, tmp_path):
    with http_server(lambda _: (200, b"charge 88\n")) as ups, prometheus(tmp_path, ("ups", ups.address)) as url:
        until(lambda: get(f"{url}/api/v1/query?query=charge").json()["data"]["result"], 30)
        units = {
            "battery": {"prometheus": "charge", "unit": "%", "max_age": 6},
            "web": Switch(tmp_path, "web").settings,
        }
        helen.configure(prometheus={"url": url}, units=units, poll=30).start()
        show(page, helen)
        expect(page.locator(".tile.unknown")).to_have_text(re.compile("^battery · UNKNOWN · stale"), timeout=10_000)
        expect(page.locator(".tile.well")).to_contain_text("web")
        expect(page.locator("#word")).not_to_have_text("OK")


@pytest.mark.parametrize("count", [4, 40, 200])
def test_every_tile_fits_a_television_and_a_phone_scrolls_only_down(helen, page, count):
    helen.configure(units={f"service number {n}": {"disk": "/", "above": 100} for n in range(count)}).start()
    show(page, helen)
    assert page.evaluate("room.scrollHeight <= room.clientHeight && document.querySelectorAll('.tile').length") == count
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_timeout(600)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_it_is_read_only_and_answers_only_to_its_own_name(helen):
    url = helen.configure().start().wall
    assert url.startswith("http://127.0.0.1:")
    for path in ("", "events", "metrics", "healthz"):
        assert get(url + path, headers={"Host": "rebound.example"}).status_code == 403
        assert httpx.post(url + path, trust_env=False).status_code == 405
    assert [get(url + path).status_code for path in ("", "healthz", "../etc/passwd")] == [200, 200, 404]
    for junk in (b"\0\xff\r\n\r\n", b"GET / HTTP/1.1\r\nHost: [\r\n\r\n", b"GET / HTTP/1.1\r\nX: " + b"y" * 20_000):
        with socket.create_connection(("127.0.0.1", urlsplit(url).port), 5) as connection:
            connection.sendall(junk)
            assert connection.recv(12) == b"HTTP/1.1 400"


def test_a_token_from_a_file_guards_every_page_and_rides_in_the_url(helen, page, tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\r\n", "utf-8-sig")
    wall = {"listen": "127.0.0.1:0", "token": f"file:{tmp_path}/token", "names": "Wall.lan"}
    url = helen.configure(units={"web": Switch(tmp_path, "web").settings}, wall=wall).start().wall
    assert {get(url + path).status_code for path in ("", "events", "metrics", "healthz", "?token=é")} == {401}
    for name, status in (("wall.lan", 200), ("rebound.example", 403)):
        assert get(f"{url}metrics", headers={"Authorization": f"Bearer {TOKEN}", "Host": name}).status_code == status
    show(page, helen, suffix=f"?token={TOKEN}")
    assert TOKEN not in helen.log + helen.run("status", "--json").stdout


def test_a_port_that_is_taken_is_reported_and_tried_again(helen):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        helen.configure(wall={"listen": taken.getsockname()[1]}).start()
        assert json.loads(helen.run("status", "--json").stdout)["ailments"][0].startswith("NO WALL · cannot listen")
    until(lambda: "the wall is at" in helen.log)


def test_the_terminal_wall_follows_changes_and_notices_silence(helen, tmp_path):
    web = Switch(tmp_path, "web")
    helen.configure(units={"web": web.settings}, poll=1).start()
    ours, its = pty.openpty()
    with (
        subprocess.Popen([HELEN, "wall"], env=helen.environment, stdout=its) as wall,
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(its)

        def frame_with(text, seen=b""):
            while not (frames := [frame for frame in seen.split(b"\x1b[J")[:-1] if text.encode() in frame]):
                seen += screen.read(4096)
            return frames[0]

        try:
            assert b"\x1b[32m" in frame_with("web · RUNNING")
            helen.process.send_signal(signal.SIGSTOP)
            assert b"\x1b[32m" not in frame_with("NO CONTACT")
            web.fail()
            helen.process.send_signal(signal.SIGCONT)
            assert b"ATTENTION" in frame_with("web · FAILED")
        finally:
            helen.process.send_signal(signal.SIGCONT)
            wall.terminate()
        assert wall.wait() == 0
