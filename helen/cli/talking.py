"""The commands that talk to a running daemon."""

import json
from argparse import Namespace

from helen import paths
from helen.client import request

_MOST_SENT_CHARACTERS = 2000
"""Well past what the gate takes, so that it still refuses an overlong sentence."""


def ask(arguments: Namespace) -> None:
    for answer in request(paths.socket_file(), {"ask": " ".join(arguments.text)[:_MOST_SENT_CHARACTERS]}):
        if arguments.json and "final" in answer:
            print(json.dumps(answer["final"]))
        elif not arguments.json:
            lines = [answer.get("advisory"), *(f"    {line}" for line in (answer.get("command") or "").splitlines())]
            for line in filter(None, lines):
                print(line, flush=True)


def status(arguments: Namespace) -> int:
    (answer,) = request(paths.socket_file(), {"read": "status"})
    report = answer["final"]
    lines = [report["telemetry"], *(f"  {unit['telemetry']}" for unit in report["units"])]
    lines += ["", report["command"]] if report["command"] else []
    print(json.dumps(report) if arguments.json else "\n".join(lines))
    return 0 if report["well"] else 1
