"""Where Helen's files live: systemd's directory variables first, then XDG's."""

import os
import pwd
from contextlib import suppress
from pathlib import Path

SYSTEM_SERVICE = Path("/etc/systemd/system/helen.service")
SYSTEM_USER = "helen"


def is_the_system_service() -> bool:
    """Or `sudo helen ...` beside it, which must find the same files."""
    with suppress(KeyError, OSError):
        is_installed = f"\nUser={SYSTEM_USER}\n" in SYSTEM_SERVICE.read_text(errors="replace")
        return is_installed and os.geteuid() in (0, pwd.getpwnam(SYSTEM_USER).pw_uid)
    return False


def _directory(systemd: str, xdg: str, system: str, fallback: Path) -> Path:
    if given := os.environ.get(systemd):
        return Path(given.split(":")[0])
    # A root login has a runtime directory of its own, which is no sign of a Helen of its own.
    if (xdg == "XDG_RUNTIME_DIR" or not os.environ.get(xdg)) and is_the_system_service():
        return Path(system, "helen")
    return Path(os.environ[xdg]) / "helen" if os.environ.get(xdg) else fallback


def config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def default_config() -> Path:
    return _directory("CONFIGURATION_DIRECTORY", "XDG_CONFIG_HOME", "/etc", config_home() / "helen") / "helen.yaml"


def state_file() -> Path:
    return _directory("STATE_DIRECTORY", "XDG_STATE_HOME", "/var/lib", Path.home() / ".local/state/helen") / "helen.db"


def cache() -> Path:
    return _directory("CACHE_DIRECTORY", "XDG_CACHE_HOME", "/var/cache", Path.home() / ".cache/helen")


def socket_file() -> Path:
    # Never /tmp, where another user could make the directory first.
    return _directory("RUNTIME_DIRECTORY", "XDG_RUNTIME_DIR", "/run", state_file().parent) / "helen.sock"
