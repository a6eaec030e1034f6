"""What may fill each {slot} of a template."""

from collections.abc import Iterator

from helen.gate import cues, spans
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

    def _is_aside(self, slot: str, start: int, end: int) -> bool:
        """Whether these words can stand beside an order and leave it an order."""
        text = " ".join(self._sentence[start:end])
        if text.endswith(" not") or slot == "remark":
            return not text.endswith(" not")
        stated = bool(cues.STATEMENT.match(text))
        if slot == "statement":
            return stated
        if not cues.CHANGES.isdisjoint(self._sentence[:start]):
            return False
        if slot == "chatter":  # a request marker follows
            risks = (cues.QUESTION, cues.NEGATED, cues.UNWIRED_VERB, cues.RUNS_ON, cues.CONDITIONAL, cues.REPORTED)
            return stated or not any(risk.search(text) for risk in risks)
        return stated and (
            bool(cues.QUESTION.match(" ".join(self._sentence[end : end + 2]))) or not cues.RUNS_ON.search(text)
        )

    def _fill(self, slot: str, start: int) -> Iterator[Filling]:
        sentence, left = self._sentence, len(self._sentence) - start
        match slot:
            case "unit":
                yield from ((end, unit, 0) for end, unit in self._names.units.at(sentence, start))
            case "units":  # "Plex's" has lost its apostrophe
                yield from ((end, unit, 1) for end, unit in self._names.units.at(sentence, start, "s"))
            case "host":
                yield from ((end, host, 1) for end, host in self._names.hosts.at(sentence, start))
            case "hosts":
                yield from ((end, host, 2) for end, host in self._names.hosts.at(sentence, start, "s"))
            case "duration":
                yield from ((end, seconds, 0) for end, seconds in spans.durations(sentence, start))
            case "period":
                yield from ((end, period, 0) for end, period in spans.periods(sentence, start))
            case "it":
                yield from ((start + len(it), True, 1) for it in _PRONOUNS if sentence[start : start + len(it)] == it)
            case "helen" if sentence[start : start + len(self._own_name)] == self._own_name:
                yield start + len(self._own_name), True, 0
            case "name" | "elsewhere":
                for size in range(1, min(_UNKNOWN_NAME_WORDS, left) + 1):
                    if sentence[start + size - 1] in cues.NOT_IN_NAMES:
                        return
                    name = sentence[start : start + size]
                    yield start + size, name, 5 if self._names.containing(name) else 10 * size
            case "remark" | "statement" | "chatter" | "lead_in":
                for size in range(1, min(_REMARK_WORDS, left) + 1):
                    if cues.NOT_IN_REMARKS.search(" ".join(sentence[start : start + size])):
                        return
                    if self._is_aside(slot, start, start + size):
                        yield start + size, True, 12 * size
            case "name_ends" if not left or sentence[start] in cues.NOT_IN_NAMES:
                yield start, True, 0
            case "topic" if left:
                yield len(sentence), " ".join(sentence[start:]), 0
            case "word" if left:
                yield start + 1, sentence[start], 0
            case "beginning" if start == 0:
                yield start, True, 0
            case "end" if not left:
                yield start, True, 0
