"""What every section of the file shares."""

from difflib import get_close_matches

from pydantic import BaseModel, ConfigDict, model_validator

Place = tuple[str | int, ...]


class MisplacedError(ValueError):
    """A fault that one check finds and another line holds."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


def suggestion(word: str, known: list[str], otherwise: str) -> str:
    close = get_close_matches(word.lower(), known, 1)
    return f"Did you mean `{close[0]}`?" if close else otherwise


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return {} if given is None else given
        known = list(cls.model_fields)
        for name in given:
            if name not in known:
                raise MisplacedError((name,), f"is not a setting. {suggestion(name, known, 'Use ' + ', '.join(known))}")
        return {name: value for name, value in given.items() if value is not None}
