"""What may fill each {slot} of a template."""

from collections.abc import Iterator

from helen.gate.english import CHANGES, NOT_IN_NAMES, NOT_IN_REMARKS, QUESTION, RUNS_ON, STATEMENT
from helen.gate.names import Names
from helen.gate.words import Words

_UNKNOWN_NAME_WORDS = 4
_REMARK_WORDS = 12
_PRONOUNS = [
    tuple(text.split())
    for text in ("it", "that", "this", "that one", "this one", "that thing", "the thing", "the service", "that service")
]
Filling = tuple[int, object, int]


class SentenceSlots:
    def __init__(self, sentence: Words, names: Names, own_name: Words) -> None:
        self._sentence, self._names, self._own_name = sentence, names, own_name
        self._found: dict[tuple[str, int], list[Filling]] = {}

    def __call__(self, slot: str, start: int) -> list[Filling]:
        if (slot, start) not in self._found:
            self._found[slot, start] = list(self._fill(slot, start))
        return self._found[slot, start]

    def _leads_in(self, text: str, start: int, end: int) -> bool:
        if not CHANGES.isdisjoint(self._sentence[:start]):
            return False
        return bool(QUESTION.match(" ".join(self._sentence[end : end + 2]))) or not RUNS_ON.search(text)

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
            case "remark" | "statement" | "lead_in":
                for size in range(1, min(_REMARK_WORDS, left) + 1):
                    text = " ".join(sentence[start : start + size])
                    if NOT_IN_REMARKS.search(text):
                        return
                    whole = not text.endswith(" not") and (slot == "remark" or STATEMENT.match(text))
                    if whole and (slot != "lead_in" or self._leads_in(text, start, start + size)):
                        yield start + size, True, 12 * size
            case "name_ends" if not left or sentence[start] in NOT_IN_NAMES:
                yield start, True, 0
            case "topic" if left:
                yield len(sentence), " ".join(sentence[start:]), 0
            case "word" if left:
                yield start + 1, sentence[start], 0
            case "beginning" if start == 0:
                yield start, True, 0
            case "end" if not left:
                yield start, True, 0
