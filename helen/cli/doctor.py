"""`helen doctor`."""

import asyncio
import os
import sys
from argparse import Namespace
from collections.abc import AsyncIterator

from channels.text import one_line
from channels.wording import count
from helen import startup
from helen.errors import ConfigError
from helen.owner.doctor import Result, lab, services


def doctor(arguments: Namespace) -> None:
    try:
        setup = startup.load(arguments.config)
        failures = asyncio.run(_report(setup, audio=not arguments.no_audio))
    except ConfigError as error:
        print(f"FAIL    configuration:\n{error}")
        sys.exit(error.exit_status)
    print(f"\n{count(failures, 'failure').capitalize()}.", flush=True)
    os._exit(int(failures > 0))  # at exit, PortAudio would wait for a sound server that may be frozen


async def _results(setup: startup.Setup, audio: bool) -> AsyncIterator[Result]:
    if setup.file:
        yield Result("configuration", "ok", str(setup.file))
    else:
        yield Result("configuration", "unsure", "none, so she watches this machine read-only", "Run `helen init`.")
    checks = [lab.check(setup.catalogue), services.check(setup.settings)]
    if audio:
        from helen.owner.doctor.audio import check

        checks.append(check(setup))
    for results in checks:
        async for result in results:
            yield result


async def _report(setup: startup.Setup, audio: bool) -> int:
    failures = 0
    async for result in _results(setup, audio):
        failures += result.verdict == "FAIL"
        fix = f"\n        fix: {one_line(result.fix)}" if result.fix else ""
        print(f"{result.verdict:8}{one_line(f'{result.part}: {result.found}')}{fix}", flush=True)
    return failures
