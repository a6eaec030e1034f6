# PYTHON_ARGCOMPLETE_OK
"""The command line. Each command's module is imported only when it runs, so that `helen ask` starts fast."""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from helen.errors import HelenError

_EPILOG = """\
first steps:
  helen demo                          a practice lab; needs no root, systemd or sound card
  helen run                           watch this machine, read-only until there is a configuration
  helen init, doctor, install         write a configuration, test every part, and run her as a service
  helen ask is anything broken        type a sentence to the running daemon

The configuration is --config FILE, else $HELEN_CONFIG, else ~/.config/helen/helen.yaml."""


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="helen",
        description="A local voice assistant for a homelab that says only what it has verified.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", dest="run", action="store_const", const="reading:version", help="print the version")
    top.add_argument("--config", type=Path, metavar="FILE", help="the configuration file")
    commands = top.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, run: str, summary: str, more: str = "", json: bool = False) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}. {more}")
        command.set_defaults(run=run)
        command.add_argument("--config", type=Path, metavar="FILE", default=SUPPRESS, help="the configuration file")
        if json:
            command.add_argument("--json", action="store_true", help="print JSON, one object to a line")
        return command

    run = add("run", "running:run", "run the daemon", "With no configuration it watches this machine read-only.")
    run.add_argument("--no-audio", action="store_true", help="load no models, and answer only `helen ask`")
    add("demo", "running:demo", "run the daemon on a practice lab of real processes")
    ask = add(
        "ask",
        "talking:ask",
        "type a sentence to the daemon and wait for its reply",
        "Exits 3 if no daemon answers.",
        True,
    )
    ask.add_argument("text", nargs="+", metavar="TEXT", help="such as: restart jellyfin")
    explain = add(
        "explain", "deciding:explain", "show what the gate would decide, and by which rule", "Never acts.", True
    )
    explain.add_argument("text", nargs="*", metavar="TEXT", help="without it, each line of the input is a sentence")
    hear = add(
        "hear",
        "deciding:hear",
        "play recordings through the listening path and print each decision",
        "Never acts.",
        True,
    )
    hear.add_argument("--no-wake", action="store_true", help="start each file awake, so that it needs no phrase")
    hear.add_argument("files", nargs="+", type=Path, metavar="FILE", help="WAV, FLAC or Ogg, at any rate")
    add("check", "reading:check", "validate the configuration, without touching any unit", "Exits 2 on an error.")
    add(
        "status",
        "talking:status",
        "print the wall once",
        "Exits 0 if all are well, 1 if not, 3 with no daemon.",
        True,
    )
    add("wall", "wall:wall", "show the wall in this terminal", "Ctrl-C ends it.")
    add("report", "talking:report", "print the report", "Exits 0 if it is green, 1 if red, 3 with no daemon.", True)
    history = add(
        "history", "records:history", "list what she was asked, what was confirmed and what she found", json=True
    )
    history.add_argument(
        "-n", "--last", type=int, default=50, metavar="N", help="how many entries; 0 for all (default 50)"
    )
    add("reload", "talking:reload", "make the daemon read its configuration again", "Exits 2 if it kept the old one.")
    add("capabilities", "reading:capabilities", "list what she can do, and every command that she can run", json=True)
    add("refusals", "records:refusals", "rank what she has been asked for and refused", json=True)
    init = add("init", "setup:init", "write a first configuration from what is running", "It never overwrites a file.")
    init.add_argument("--host", action="append", default=[], metavar="[NAME=]SSH", help="look at this host too")
    init.add_argument("--print", action="store_true", help="print it, and write nothing")
    install = add("install", "setup:install", "write, enable and start the systemd service", "It is a user service.")
    install.add_argument("--system", action="store_true", help="a system service under its own user, for ALSA")
    install.add_argument("--dry-run", action="store_true", help="show what would be done, and do nothing")
    install.add_argument("--undo", action="store_true", help="stop and remove the service, and keep all data")
    doctor = add(
        "doctor", "doctor:doctor", "test every part, and give the fix for each failure", "Exits 1 on a failure."
    )
    doctor.add_argument("--no-audio", action="store_true", help="leave out the models, the microphone and the speaker")
    add("schema", "reading:schema", "print the configuration's JSON Schema, for editors")
    fence = add(
        "fence", "setup:fence", "print the limits for the far side", "They allow the configuration's commands alone."
    )
    fence.add_argument("host", nargs="?", metavar="HOST", help="print this host's forced command")
    fence.add_argument("--polkit", action="store_true", help="print the rule for system units, here or on HOST")
    fence.add_argument("--user", metavar="NAME", help="with --polkit, the user that Helen runs as; by default you")
    add(
        "completion", "reading:completion", "print shell completion", 'Use: eval "$(helen completion bash)"'
    ).add_argument("shell", choices=("bash", "zsh", "fish"))

    wake = commands.add_parser("wake", help="make a model for another wake phrase").add_subparsers(
        required=True, metavar="train"
    )
    train = wake.add_parser("train", help="train a model", description="Makes a wake model from synthetic speech.")
    train.set_defaults(run="training:train")
    train.add_argument("phrase", metavar="PHRASE", help="such as 'hey jarvis'")
    train.add_argument("--out", type=Path, required=True, metavar="FILE", help="the ONNX file to write")
    train.add_argument("--recordings", type=Path, metavar="DIR", help="your own recordings, each of the phrase alone")
    train.add_argument("--room", type=Path, metavar="DIR", help="recordings of the room, with talk but not the phrase")
    return top


def main() -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that is not UTF-8
    top = parser()
    if "_ARGCOMPLETE" in os.environ:
        import_module("argcomplete").autocomplete(top)
    arguments = top.parse_args()
    if arguments.run is None:
        top.print_help()
        return 2
    module, _, name = arguments.run.partition(":")
    try:
        command: Callable[..., int | None] = getattr(import_module(f"helen.cli.{module}"), name)
        status = command(arguments)
        sys.stdout.flush()
    except HelenError as error:
        print(error, file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status or 0
