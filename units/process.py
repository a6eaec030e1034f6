"""What is asked of a program, and what came of it."""

from dataclasses import dataclass

Argv = tuple[str, ...]


@dataclass(frozen=True)
class Ran:
    status: int | None
    """None if the program did not run to an exit of its own, and `trouble` says why."""
    stdout: str = ""
    stderr: str = ""
    trouble: str = ""
    began: bool = True
    """False only when it is certain that nothing ran."""


LOG_LINES = 20
