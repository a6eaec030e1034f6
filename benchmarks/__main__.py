import argparse
import importlib
import os
import platform
import re
from pathlib import Path

from benchmarks.material import SPLITS

PARTS = (
    "latency",
    "resources",
    "typed",
    "polling",
    "walls",
    "recovery",
    "kills",
    "soak",
    "commands",
    "many_names",
    "answers",
    "wake",
    "hey_helen",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measures Helen. See docs/performance.md.")
parser.add_argument("--audio", type=Path, required=True, metavar="DIR", help="the real recordings")
parser.add_argument("--split", choices=SPLITS, default="report", help="use `tune` while changing anything")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
arguments = parser.parse_args()
if not (arguments.audio / "rooms").is_dir():
    parser.error(f"{arguments.audio} has no rooms/ folder. docs/performance.md says what it must hold")
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")

processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
print(
    f"{processor[1] if processor else platform.machine()}, {len(os.sched_getaffinity(0))} cores, split"
    f" `{arguments.split}`"
)
for part in arguments.parts or PARTS:
    print(f"\n== {part}", flush=True)
    module = {
        "resources": "latency",
        "many_names": "commands",
        "hey_helen": "wake",
        "kills": "faults",
        "recovery": "faults",
    }.get(part, part)
    for line in getattr(importlib.import_module(f"benchmarks.{module}"), part)(
        SPLITS[arguments.split], arguments.audio
    ):
        print(line, flush=True)
