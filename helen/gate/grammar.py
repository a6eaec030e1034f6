"""Matches hassil templates against any stretch of a sentence, and gives every reading, not just the first.

hassil's own recogniser takes whole sentences, one template at a time. Here its parse trees are merged into one
automaton over words, so that the cost of a sentence does not grow with the grammar.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from hassil.expression import Alternative, Expression, ListReference, RuleReference, Sequence, TextChunk
from hassil.parse_expression import parse_sentence

from helen.gate.words import Words

Slots = Callable[[str, int], Iterable[tuple[int, object, int]]]
"""Given a slot's name and a position: where each filling ends, its value, and how much of a guess it is."""


@dataclass(frozen=True)
class Piece:
    label: str
    start: int
    end: int
    slots: Mapping[str, object]
    cost: int


@dataclass
class _State:
    words: dict[str, list["_State"]] = field(default_factory=dict)
    slots: list[tuple[str, "_State"]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)


def _either(states: Iterable[_State]) -> _State:
    merged = _State()
    for state in states:
        for word, following in state.words.items():
            merged.words[word] = merged.words.get(word, []) + following
        merged.slots += state.slots
        merged.labels += state.labels
    return merged


@cache
def _parsed(template: str) -> Expression:
    return parse_sentence(template).expression


class Grammar:
    def __init__(self, templates: Mapping[str, Iterable[str]], rules: Mapping[str, str]) -> None:
        self._rules = rules
        self._start = _either(
            self._build(_parsed(template), _State(labels=[label]))
            for label, group in templates.items()
            for template in group
        )

    def _build(self, expression: Expression, then: _State) -> _State:
        match expression:
            case TextChunk(text=text):
                for word in reversed(text.split()):
                    then = _State(words={word: [then]})
                return then
            case Sequence(items=items):
                for item in reversed(items):
                    then = self._build(item, then)
                return then
            case Alternative(items=items):
                return _either(self._build(item, then) for item in items)
            case RuleReference(rule_name=name):
                return self._build(_parsed(self._rules[name]), then)
            case ListReference(list_name=name):
                return _State(slots=[(name, then)])
        raise ValueError(f"templates cannot use {type(expression).__name__}")

    def at(self, sentence: Words, start: int, slots: Slots) -> Iterator[Piece]:
        stack: list[tuple[_State, int, dict[str, object], int]] = [(self._start, start, {}, 0)]
        while stack:
            state, position, filled, cost = stack.pop()
            if position > start:
                for label in state.labels:
                    yield Piece(label, start, position, filled, cost)
            if position < len(sentence):
                stack += [
                    (following, position + 1, filled, cost) for following in state.words.get(sentence[position], ())
                ]
            for name, following in state.slots:
                stack += [
                    (following, end, filled | {name: value}, cost + guess)
                    for end, value, guess in slots(name, position)
                ]

    def cover(self, sentence: Words, slots: Slots) -> list[Piece] | None:
        """The pieces that account for every word, with the least guessing and then in the fewest pieces."""
        best: dict[int, tuple[int, list[Piece]]] = {0: (0, [])}
        for start in range(len(sentence)):
            if start in best:
                so_far, pieces = best[start]
                for piece in self.at(sentence, start, slots):
                    cost = so_far + piece.cost + 1
                    if piece.end not in best or cost < best[piece.end][0]:
                        best[piece.end] = cost, [*pieces, piece]
        return best[len(sentence)][1] if len(sentence) in best else None
