"""What open walls cost the daemon, and how soon a change shows on one."""

import selectors
import socket
import tempfile
import time
from contextlib import ExitStack, contextmanager
from multiprocessing import Process
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from helen.client import request
from tests.lab import process, systemd
from tests.lab.browser import chromium
from tests.lab.daemon import Helen

_WALLS, _UNITS = 50, 500
_WATCH = """name => new Promise(done => new MutationObserver(() => {
  if (document.querySelector('.tile.resting')?.textContent.startsWith(name + ' ')) done(Date.now() / 1000);
}).observe(hosts, {subtree: true, childList: true}))"""


def _read(connections):
    with selectors.DefaultSelector() as ready:
        for connection in connections:
            ready.register(connection, selectors.EVENT_READ)
        while True:
            for key, _ in ready.select():
                assert key.fileobj.recv(1 << 20), "a wall that reads was dropped"


@contextmanager
def _open_walls(url):
    """Sockets and not browsers, whose drawing would be done on other machines. The first never reads."""
    with ExitStack() as stack:
        walls = [
            stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(url).port))) for _ in range(_WALLS)
        ]
        for wall in walls:
            wall.sendall(b"GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        reader = Process(target=_read, args=(walls[1:],))
        reader.start()
        stack.callback(reader.join)
        stack.callback(reader.kill)
        time.sleep(0.5)
        yield
        assert reader.is_alive()


def _answers(helen, count):
    for number in range(count):
        time.sleep(0.13)
        began = time.perf_counter()
        list(request(helen.socket, {"ask": f"is app {number * 7 % _UNITS} running"}))
        yield (time.perf_counter() - began) * 1000


def _delays(helen, manager, services):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.goto(helen.wall)
        for number in range(20):
            page.wait_for_selector("#verdict.well")
            page.evaluate(f"void (window.shown = ({_WATCH})('app {number}'))")
            manager.systemctl("stop", services[number])
            asked = time.time()
            list(request(helen.socket, {"ask": f"is app {number} running"}))
            yield (page.evaluate("window.shown") - asked) * 1000
            manager.systemctl("start", services[number])
            list(request(helen.socket, {"ask": f"is app {number} running"}))


def _spread(times):
    return "median {:.1f} ms, p95 {:.1f} ms".format(*np.percentile(times, [50, 95]))


def walls(_split, _audio):
    with systemd.user_manager() as manager, tempfile.TemporaryDirectory() as folder:
        services = manager.add_many(_UNITS)
        units = {f"app {number}": systemd.unit(name) for number, name in enumerate(services)}
        helen = Helen(Path(folder), manager.environment).configure(units=units).start()
        helen.says("anything broken", "All .*")
        without, beside = [], []
        for _ in range(4):  # in turns, so that a drift of the machine falls on both
            without += _answers(helen, 60)
            with _open_walls(helen.wall):
                beside += _answers(helen, 60)
        yield f"a typed status, no wall: {_spread(without)}; {_WALLS} walls: {_spread(beside)}"
        yield f"    the median grows by {np.median(beside) / np.median(without) - 1:.1%}"
        yield f"from asking for a reading to its tile in Chromium: {_spread(list(_delays(helen, manager, services)))}"
        helen.stop()

        helen.configure(units=units, poll=1).start()
        with _open_walls(helen.wall):
            sizes = [(time.sleep(20), process.resident_megabytes(helen.process.pid))[1] for _ in range(5)]
        shown = ", ".join(f"{size:.1f}" for size in sizes)
        yield f"memory every 20 s, with {_WALLS} walls and a poll each second: {shown} MB"
        helen.stop()
        manager.clear()
