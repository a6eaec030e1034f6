"""Where Helen's files live: systemd's directory variables first, then XDG's."""

import os
from pathlib import Path


def _directory(systemd: str, xdg: str, fallback: Path) -> Path:
    if given := os.environ.get(systemd):
        return Path(given.split(":")[0])
    return Path(os.environ[xdg]) / "helen" if os.environ.get(xdg) else fallback


def default_config() -> Path:
    return _directory("CONFIGURATION_DIRECTORY", "XDG_CONFIG_HOME", Path.home() / ".config/helen") / "helen.yaml"


def state_file() -> Path:
    return _directory("STATE_DIRECTORY", "XDG_STATE_HOME", Path.home() / ".local/state/helen") / "helen.db"


def cache() -> Path:
    return _directory("CACHE_DIRECTORY", "XDG_CACHE_HOME", Path.home() / ".cache/helen")


def socket_file() -> Path:
    # Never /tmp, where another user could make the directory first.
    return _directory("RUNTIME_DIRECTORY", "XDG_RUNTIME_DIR", state_file().parent) / "helen.sock"
