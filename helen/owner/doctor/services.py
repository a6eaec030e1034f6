"""The state file, the alert services and the conversation server."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import aclosing

from channels import sender
from channels.text import Alert
from helen import paths
from helen.config import Settings, secret
from helen.conversation.client import ModelError, sentences
from helen.errors import HelenError
from helen.owner.doctor import Result
from helen.record import Record

_TEST = Alert("TEST · from helen doctor")


async def check(settings: Settings) -> AsyncIterator[Result]:
    yield _state()
    if any(map(secret.needs_systemd, settings.alerts.urls)):
        yield Result("alerts", "unsure", "only the service has the credential", "`helen status` shows a failing one.")
    elif not settings.alerts.urls:
        yield Result("alerts", "unsure", "none set, so they go only to the log", "Add `alerts: {urls: [...]}`.")
    else:
        for number, url in enumerate(settings.alerts.revealed(), 1):
            if await asyncio.to_thread(sender.deliver, _TEST, "success", url):
                yield Result(f"alerts.urls no. {number}", "ok", "took a test message")
            else:
                fix = "Check that the service is up, and the URL's token. `apprise -vv -b test URL` says more."
                yield Result(f"alerts.urls no. {number}", "FAIL", "did not take a test message", fix)
    if settings.conversation:
        try:
            async with aclosing(sentences("Say hello.", settings.conversation)) as answer:
                await anext(answer)
            yield Result("conversation", "ok", "the model answers")
        except (ModelError, StopAsyncIteration) as error:
            fix = "Start the server, and check `url:` (it usually ends in /v1) and `model:`."
            yield Result("conversation", "FAIL", str(error) or "the answer was empty", fix)


def _state() -> Result:
    file = paths.state_file()
    try:
        Record(file, only_reading=True).close()
    except HelenError as error:
        return Result("state file", "FAIL", str(error), "Move it aside to begin a new record.")
    there = next(place for place in (file, *file.parents) if place.exists())
    room = os.statvfs(there)
    if not os.access(there, os.W_OK) or room.f_bavail * room.f_frsize < 1 << 20:
        return Result(
            "state file",
            "FAIL",
            f"{file} cannot be written, so no action will run",
            "Free some space, or mend its rights.",
        )
    return Result("state file", "ok", str(file))
