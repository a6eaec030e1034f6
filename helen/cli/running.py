"""The commands that run the daemon."""

import logging
import os
import signal
from argparse import Namespace

from channels.text import inert
from channels.wording import count
from helen import paths, service, startup

log = logging.getLogger(__name__)
_SYSLOG = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.CRITICAL: 2}
_PACKAGES = ("helen", "channels", "units")
_HOW_TO_ALLOW = """\
No configuration, so Helen is watching this machine read-only: {services} and its disks.
To allow more, run `helen init`, add `allow` in {file}, and run `helen reload`:

  units:
    jellyfin:
      systemd: jellyfin.service
      allow: [restart]
"""


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = inert(super().format(record))
        if "JOURNAL_STREAM" in os.environ:
            return "\n".join(f"<{_SYSLOG.get(record.levelno, 3)}>{line}" for line in text.splitlines())
        return f"{self.formatTime(record, '%H:%M:%S')} {text}"


def _log_from(level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    # Only our own packages: an HTTP library's lines would quote URLs, and their tokens.
    handler.addFilter(lambda record: record.name.partition(".")[0] in (*_PACKAGES, "asyncio"))
    logging.basicConfig(handlers=[handler])
    for package in _PACKAGES:
        logging.getLogger(package).setLevel(level)


def run(arguments: Namespace) -> None:
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    _log_from(logging.INFO)
    setup = startup.load(arguments.config)
    if setup.file is None:
        log.warning(
            _HOW_TO_ALLOW.format(services=count(len(setup.catalogue.units), "service"), file=paths.default_config())
        )
    service.run_until_signalled(service.serve(setup, audio=not arguments.no_audio), then=_exit)


def _exit() -> None:
    """Everything is closed. Python would still wait for any look-up that hangs, and PortAudio for a frozen server."""
    logging.shutdown()
    os._exit(0)


def demo(_: Namespace) -> None:
    from helen.demo import demonstrate

    _log_from(logging.ERROR)
    demonstrate()
