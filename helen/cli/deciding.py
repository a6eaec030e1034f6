"""The commands that show decisions and never act."""

import json
import sys
from argparse import Namespace
from collections.abc import Mapping

from channels.text import one_line
from helen import startup
from helen.errors import HelenError


def explain(arguments: Namespace) -> None:
    gate = startup.load(arguments.config).gate
    typed = (line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in sys.stdin.buffer)
    for sentence in [" ".join(arguments.text)] if arguments.text else typed:
        _print(gate.decide(sentence).summary(), arguments.json)


def hear(arguments: Namespace) -> int:
    from helen.hearing import recordings
    from helen.hearing.ears import Ears
    from helen.hearing.replay import replay

    setup = startup.load(arguments.config)
    ears, status = Ears(setup.settings, setup.catalogue, setup.gate), 0
    for file in arguments.files:
        try:
            for decision in replay(recordings.blocks(file), ears, setup.gate, awake=arguments.no_wake):
                _print({"file": str(file), **decision.summary()}, arguments.json)
        except HelenError as error:
            print(one_line(str(error)), file=sys.stderr)
            status = error.exit_status
    return status


def _print(summary: Mapping[str, str | None], as_json: bool) -> None:
    if as_json:
        print(json.dumps(summary), flush=True)
    else:
        source = f"{summary['file']}: " if "file" in summary else ""
        decided = " ".join(filter(None, (summary[name] for name in ("route", "tier", "verb", "unit"))))
        print(one_line(f'{source}"{summary["heard"]}" -> {decided} (rule: {summary["rule"]})'), flush=True)
