"""The commands that talk to a running daemon."""

import json
from argparse import Namespace
from typing import Any

from helen import paths
from helen.client import request
from helen.errors import ConfigError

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


def _final(message: dict[str, str]) -> dict[str, Any]:
    (answer,) = request(paths.socket_file(), message)
    return dict(answer["final"])


def status(arguments: Namespace) -> int:
    found = _final({"read": "status"})
    lines = found.pop("lines")
    print(json.dumps(found) if arguments.json else "\n".join(text for _, text in lines))
    return 0 if found["well"] else 1


def report(arguments: Namespace) -> int:
    found = _final({"read": "report"})
    lines = [found["advisory"], "", *(line.removeprefix("# ") for line in found["command"].splitlines())]
    print(json.dumps(found) if arguments.json else "\n".join(lines))
    return 0 if found["well"] else 1


def reload(_: Namespace) -> None:
    result = _final({"do": "reload"})
    if "error" in result:
        raise ConfigError(f"{result['error']}\nHelen goes on with the old configuration.")
    print(f"Reloaded. Units: {result['units']}.")
