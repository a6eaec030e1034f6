"""A setting that may be kept out of the file: `file:PATH`, or `credential:NAME` for one that systemd hands over."""

import os
from pathlib import Path

from helen.errors import ConfigError

_MOST_BYTES = 65_536


def is_elsewhere(setting: str) -> bool:
    return setting.startswith(("file:", "credential:"))


def needs_systemd(setting: str) -> bool:
    return setting.startswith("credential:") and "CREDENTIALS_DIRECTORY" not in os.environ


def reveal(setting: str) -> list[str]:
    """One secret for each line that is not blank or a comment."""
    if not is_elsewhere(setting):
        return [setting]
    if needs_systemd(setting):
        raise ConfigError(f"`{setting}` is only there in a service with `LoadCredential=`. Elsewhere, use `file:PATH`.")
    way, _, name = setting.partition(":")
    file = Path(name) if way == "file" else Path(os.environ["CREDENTIALS_DIRECTORY"], name)
    try:
        with file.open(encoding="utf-8-sig") as stream:
            text = stream.read(_MOST_BYTES + 1)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise ConfigError(f"{file}: cannot be read: {cause}.") from None
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    if not lines or len(text) > _MOST_BYTES:
        raise ConfigError(f"{file}: is {'over 64 KiB' if lines else 'empty'}, and should hold a secret.")
    return lines
