"""Tests each part that Helen depends on. Nothing here changes a unit."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Result:
    part: str
    verdict: Literal["ok", "FAIL", "unsure"]
    found: str
    fix: str = ""
