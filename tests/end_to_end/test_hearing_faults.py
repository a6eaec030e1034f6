"""The sound server and the models, going wrong."""

import hashlib
import json
import re
import shutil
import signal
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from helen import models, paths
from tests.lab import until
from tests.lab.servers import free_port, get, http_server
from tests.lab.speech import speech
from tests.lab.switches import Switch


def hearing(helen):
    return json.loads(helen.run("status", "--json").stdout)["hearing"]


@pytest.mark.parametrize("fault", ["killed", "frozen", "zeros", "absent at first"])
def test_she_says_that_she_is_deaf_everywhere_still_answers_and_hears_again(helen, manager, pulse, fault):
    with http_server(lambda _: (200, b"{}")) as alerts:
        port = free_port()
        service = helen.configure(alerts={"urls": f"json://{alerts.address}/"}, wall={"listen": port}).install(
            manager, True
        )
        room = pulse.hiss()
        if fault == "absent at first":
            pulse.server.kill()
        manager.systemctl("start", service)
        pid = manager.show(service, "MainPID")
        if fault != "absent at first":
            assert get(f"http://127.0.0.1:{port}/healthz").status_code == 200
            helen.ask("mute everything")
            pulse.say(speech("Hey Helen, what can you do?"))
            until(lambda: pulse.speaker.loud(0))
            {"killed": pulse.server.kill, "zeros": room.kill}.get(
                fault, lambda: pulse.server.process.send_signal(signal.SIGSTOP)
            )()

        assert json.loads(until(lambda: alerts.bodies, 40)[0])["message"].startswith("DEAF · ")
        until(lambda: "DEAF" in manager.show(service, "StatusText"))
        assert get(f"http://127.0.0.1:{port}/healthz").status_code == 503
        assert "helen_microphone_up 0" in get(f"http://127.0.0.1:{port}/metrics").text
        assert (hearing(helen), helen.ask("what time is it")["route"]) == ("deaf", "handler")

        if fault == "frozen":
            pulse.server.process.send_signal(signal.SIGCONT)
        elif fault != "zeros":
            pulse.server.start()
        pulse.hiss()
        until(
            lambda: "listening" in manager.show(service, "StatusText"),
            what=lambda: [e["MESSAGE"] for e in manager.journal(service)],
        )
        speaker = pulse.record("speaker")
        pulse.say(speech("Hey Helen, what's the date?"))
        until(lambda: helen.lines("history", "--json")[-1]["verb"] == "date" and speaker.loud(0))
        assert manager.show(service, "MainPID") == pid, [entry["MESSAGE"] for entry in manager.journal(service)]


@pytest.mark.parametrize(("quiet", "is_spoken"), [("never", True), ("always", False)])
def test_an_alert_is_spoken_only_outside_quiet_hours(helen, pulse, tmp_path, quiet, is_spoken):
    web = Switch(tmp_path, "web")
    pulse.hiss()
    helen.configure(units={"web": web.settings}, poll=1, alerts={"quiet": quiet}).start(audio=True)
    web.fail()
    until(lambda: "alert: web · FAILED" in helen.log)
    mark = pulse.speaker.mark()
    until(lambda: pulse.speaker.loud(0) or pulse.speaker.mark() > mark + 400)
    assert bool(pulse.speaker.loud(0)) == is_spoken


@contextmanager
def hub_that_cuts_off():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            for name, value in {"Content-Length": 10**6, "ETag": '"a"', "X-Repo-Commit": "0" * 40}.items():
                self.send_header(name, value)
            self.end_headers()

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("fault", ["unreachable", "cut off"])
def test_a_failed_download_leaves_no_model_and_a_daemon_that_says_why_it_is_deaf(helen, pulse, fault):
    with hub_that_cuts_off() as cutting:
        hub = cutting if fault == "cut off" else f"http://127.0.0.1:{free_port()}"
        helen.environment |= {"XDG_CACHE_HOME": str(helen.folder / "cache"), "HF_ENDPOINT": hub}
        helen.configure().start(audio=True)
        assert re.search("DEAF · Could not download .* from the Hugging Face hub", helen.run("status").stdout)
        assert helen.ask("what time is it")["route"] == "handler"
    assert [path for path in helen.folder.glob("cache/helen/*/*") if not path.name.startswith("tmp")] == []


def test_a_cached_model_with_one_bad_byte_is_not_used(tmp_path, monkeypatch, capsys):
    source = models.whisper(models.DEFAULT_WHISPER)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    file = models.whisper_parts(source, True) / "step.onnx"
    assert paths.cache() in file.parents
    whole = hashlib.sha256(file.read_bytes()).digest()
    with file.open("r+b") as stream:
        stream.seek(20_000_000)
        stream.write(b"bad")
    models.whisper_parts(source, True)
    assert "is damaged" in capsys.readouterr().err
    assert hashlib.sha256(file.read_bytes()).digest() == whole


@pytest.mark.parametrize("part", ["voice", "wake", "whisper"])
def test_a_damaged_model_of_the_owners_is_named_in_one_line(helen, pulse, tmp_path, part):
    voice, folder = models.voice(models.DEFAULT_VOICE), tmp_path / "own"
    folder.mkdir()
    for name in ("own.onnx", "model.bin"):
        (folder / name).write_bytes(voice.read_bytes()[:50_000])
    shutil.copy(f"{voice}.json", folder / "own.onnx.json")
    section, key = {"voice": ("speech", "voice"), "wake": ("wake", "model"), "whisper": ("hearing", "model")}[part]
    helen.configure(**{section: {key: str(folder if part == "whisper" else folder / "own.onnx")}}).start(audio=True)
    assert re.search(f"DEAF · .*{folder}", helen.run("status").stdout)
