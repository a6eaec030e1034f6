"""From a configuration file, or the lack of one, to a catalogue and a gate."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from helen import config
from helen.gate.gate import Gate
from helen.gate.words import spoken_key
from helen.handlers import INTENTS
from units.catalogue import Catalogue
from units.discovery import discover


@dataclass(frozen=True)
class Setup:
    file: Path | None
    settings: config.Settings
    catalogue: Catalogue
    gate: Gate

    def again(self) -> "Setup":
        """With no file before, it looks for one now."""
        return load(self.file)


def load(given: Path | None) -> Setup:
    file = config.find(given)
    settings = config.load(file)
    catalogue = settings.catalogue() if file else asyncio.run(discover(spoken_key))
    return Setup(file, settings, catalogue, Gate(INTENTS, catalogue, settings.wake.phrase, settings.not_orders))
