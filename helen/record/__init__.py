"""The record: one SQLite file. It never holds audio, or any sentence whole."""

from pathlib import Path

from helen.record.chronicle import Chronicle
from helen.record.database import Database
from helen.record.deeds import Deeds


class Record:
    def __init__(self, file: Path, only_reading: bool = False) -> None:
        self.database = Database(file, only_reading)
        self.deeds = Deeds(self.database)
        self.chronicle = Chronicle(self.database)

    def close(self) -> None:
        self.database.close()
