"""Finds, reads and validates the configuration."""

import os
from pathlib import Path

from helen import paths
from helen.config.reader import read
from helen.config.settings import Settings

__all__ = ["Settings", "find", "load", "read"]


def find(given: Path | None) -> Path | None:
    """A file that was named must exist. Only the default may be absent."""
    if named := given or os.environ.get("HELEN_CONFIG"):
        return Path(named)
    default = paths.default_config()
    return default if os.path.lexists(default) else None


def load(file: Path | None) -> Settings:
    return read(file) if file else Settings()
