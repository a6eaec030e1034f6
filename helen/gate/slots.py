"""What may fill each {slot} of a template."""

from collections.abc import Iterator

from helen.gate.english import NOT_IN_NAMES, NOT_IN_REMARKS
from helen.gate.names import Names
from helen.gate.words import Words

_UNKNOWN_NAME_WORDS = 4
_REMARK_WORDS = 12
_PRONOUNS = (("it",), ("that",), ("this",), ("that", "one"), ("this", "one"), ("that", "thing"), ("the", "thing"))
Filling = tuple[int, object, int]


class SentenceSlots:
    def __init__(self, sentence: Words, names: Names, own_name: Words) -> None:
        self._sentence, self._names, self._own_name = sentence, names, own_name
        self._found: dict[tuple[str, int], list[Filling]] = {}

    def __call__(self, slot: str, start: int) -> list[Filling]:
        if (slot, start) not in self._found:
            self._found[slot, start] = list(self._fill(slot, start))
        return self._found[slot, start]

    def _fill(self, slot: str, start: int) -> Iterator[Filling]:
        sentence, left = self._sentence, len(self._sentence) - start
        match slot:
            case "unit":
                yield from ((end, unit, 0) for end, unit in self._names.units.at(sentence, start))
            case "units":  # "Plex's" has lost its apostrophe
                yield from ((end, unit, 1) for end, unit in self._names.units.at(sentence, start, "s"))
            case "host":
                yield from ((end, host, 1) for end, host in self._names.hosts.at(sentence, start))
            case "it":
                yield from ((start + len(it), True, 1) for it in _PRONOUNS if sentence[start : start + len(it)] == it)
            case "helen" if sentence[start : start + len(self._own_name)] == self._own_name:
                yield start + len(self._own_name), True, 0
            case "name" | "elsewhere":
                for size in range(1, min(_UNKNOWN_NAME_WORDS, left) + 1):
                    if sentence[start + size - 1] in NOT_IN_NAMES:
                        return
                    name = sentence[start : start + size]
                    yield start + size, name, 5 if self._names.containing(name) else 10 * size
            case "remark":
                for size in range(1, min(_REMARK_WORDS, left) + 1):
                    if NOT_IN_REMARKS.search(" ".join(sentence[start : start + size])):
                        return
                    if sentence[start + size - 1] != "not":
                        yield start + size, True, 12 * size
            case "topic" if left:
                yield len(sentence), " ".join(sentence[start:]), 0
            case "word" if left:
                yield start + 1, sentence[start], 0
            case "beginning" if start == 0:
                yield start, True, 0
            case "end" if not left:
                yield start, True, 0
