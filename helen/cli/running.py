"""The commands that run the daemon."""

import logging
import os
from argparse import Namespace

from channels.text import inert
from channels.wording import count
from helen import daemon, paths, startup

log = logging.getLogger(__name__)
_SYSLOG = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4}
_HOW_TO_ALLOW = """\
No configuration, so Helen is watching this machine read-only: {services} and its disks.
To allow more, write {file} and start her again:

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
    logging.basicConfig(handlers=[handler])
    # Only our own packages: an HTTP library's routine lines would quote URLs, and their tokens.
    for package in ("helen", "channels", "units"):
        logging.getLogger(package).setLevel(level)


def run(arguments: Namespace) -> None:
    _log_from(logging.INFO)
    setup = startup.load(arguments.config)
    if setup.file is None:
        log.warning(
            _HOW_TO_ALLOW.format(services=count(len(setup.catalogue.units), "service"), file=paths.default_config())
        )
    daemon.run_until_signalled(daemon.serve(setup, audio=not arguments.no_audio))


def demo(_: Namespace) -> None:
    from helen.demo import demonstrate

    _log_from(logging.ERROR)
    demonstrate()
