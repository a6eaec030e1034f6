"""Where alerts go: the log, and any message services through Apprise."""

import asyncio
import logging
from collections.abc import Sequence

from channels.text import Alert, one_line

log = logging.getLogger(__name__)
# Apprise's own messages can quote a URL, and with it a token.
logging.getLogger("apprise").disabled = True


def accepts(url: str) -> bool:
    import apprise

    return bool(apprise.Apprise().add(url))


async def send(alert: Alert, urls: Sequence[str]) -> None:
    log.warning("alert: %s", one_line(alert.text))
    for number, url in enumerate(urls, 1):
        if not await asyncio.to_thread(_deliver, alert, url):
            log.error("alert not delivered to URL %d of alerts.urls", number)


def _deliver(alert: Alert, url: str) -> bool:
    import apprise

    service = apprise.Apprise()
    return bool(service.add(url) and service.notify(alert.text, "Helen", "failure", body_format="text"))
