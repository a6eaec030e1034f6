"""Hands one alert to one message service, through Apprise."""

import logging

from channels.alert import Severity
from channels.text import Alert

# Apprise's own messages can quote a URL, and with it a token.
logging.getLogger("apprise").disabled = True


def accepts(url: str) -> bool:
    import apprise

    return bool(apprise.Apprise().add(url))


def deliver(alert: Alert, severity: Severity, url: str) -> bool:
    """Blocks until the service has taken it, or has not."""
    import apprise

    service = apprise.Apprise()
    return bool(service.add(url) and service.notify(alert.text, "Helen", severity, body_format="text"))
