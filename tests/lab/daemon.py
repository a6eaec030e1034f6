"""The `helen` command, run as a user would run it, with a home of its own."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from helen import paths
from tests.lab import until

HELEN = os.environ.get("HELEN_UNDER_TEST") or str(Path(sys.executable).with_name("helen"))
AGO = r"(just now|\w+ seconds? ago)"
AGE = f"checked {AGO}"


class Helen:
    def __init__(self, folder, *environments):
        self.folder, self.process = folder, None
        self.config = folder / "config/helen/helen.yaml"
        self.state = folder / "state/helen/helen.db"
        self.socket = folder / "run/helen.sock"
        self.environment = {
            name: value for name, value in os.environ.items() if name not in ("HELEN_CONFIG", "JOURNAL_STREAM")
        }
        self.environment |= {
            "XDG_CONFIG_HOME": str(folder / "config"),
            "XDG_STATE_HOME": str(folder / "state"),
            "RUNTIME_DIRECTORY": str(folder / "run"),
        }
        for environment in environments:
            self.environment |= environment

    def configure(self, **settings):
        self.config.parent.mkdir(parents=True, exist_ok=True)
        self.config.write_text(yaml.safe_dump({"wall": {"listen": "127.0.0.1:0"}} | settings, sort_keys=False))
        return self

    def start(self, audio=False):
        with (self.folder / "log").open("w") as log:
            argv = [HELEN, "run", *([] if audio else ["--no-audio"])]
            self.process = subprocess.Popen(
                argv, env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        until(lambda: "ready:" in self.log or self.process.poll() is not None, 600, lambda: self.log)
        assert self.process.poll() is None, self.log
        return self

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                assert self.process.wait(10) == 0, self.log
            finally:
                self.process.kill()
            assert "Traceback" not in self.log, self.log

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def wall(self):
        return re.findall("the wall is at (.*)", self.log)[-1]

    def install(self, manager, audio=False, more=""):
        """As the shipped user service, under a throwaway name."""
        text = (Path(__file__).parents[2] / "systemd/helen.service").read_text().replace("%h/.local/bin/helen", HELEN)
        passed = {name: value for name, value in self.environment.items() if value != os.environ.get(name)}
        passed["XDG_CACHE_HOME"] = str(paths.cache().parent)
        variables = " ".join(f'"{name}={value}"' for name, value in passed.items())
        text = text.replace(" run\n", " run\n" if audio else " run --no-audio\n")
        return manager.install(text.replace("[Install]", f"Environment={variables}\n{more}\n[Install]"), start=False)

    def run(self, *arguments, **options):
        argv = [HELEN, *map(str, arguments)]
        return subprocess.run(argv, env=self.environment, capture_output=True, text=True, check=False, **options)

    def lines(self, *arguments, **options):
        ran = self.run(*arguments, **options)
        assert ran.returncode == 0, ran.stderr
        return [json.loads(line) for line in ran.stdout.splitlines()]

    def ask(self, text):
        (answer,) = self.lines("ask", "--json", text, timeout=60)
        return answer

    def says(self, text, pattern, seconds=10):
        """The reply, once its advisory matches. A large lab, or a slow one, answers from the last poll."""
        replies = []

        def matches():
            replies.append(self.ask(text))
            return re.fullmatch(pattern, replies[-1]["advisory"])

        until(matches, seconds, lambda: f"{replies[-1]} is not {pattern}")
        return replies[-1]

    def order(self, text):
        """Gives the order, confirms it, and returns the final reply."""
        proposal = self.ask(text)
        assert proposal["outcome"] == "proposed", proposal
        return self.ask("yes")
