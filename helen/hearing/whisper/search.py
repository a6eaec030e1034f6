"""Two ways to read a tree: whatever Whisper finds likeliest, and the likeliest of the sentences that are expected."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from helen.hearing.whisper.model import Tokens, Tree

T = TypeVar("T")
_TOKENS_A_SECOND = 7


@dataclass(frozen=True)
class Decoding:
    tokens: Tokens
    scores: tuple[float, ...]
    """Each token's log probability, and then that of the end. One short if it never ended."""

    @property
    def ended(self) -> bool:
        return len(self.scores) > len(self.tokens)


def greedy(tree: Tree, node: int, most_tokens: int | None = None) -> Decoding:
    tokens, scores = list[int](), list[float]()
    for _ in range(most_tokens or 12 + int(tree.seconds * _TOKENS_A_SECOND)):
        if tokens:
            node = tree.grow([(node, tokens[-1:])])[0][0]
        token = int(tree.after(node).argmax())
        scores.append(float(tree.after(node)[token]))
        if token == tree.whisper.end:
            break
        tokens.append(token)
    return Decoding(tuple(tokens), tuple(scores))


def scores(tree: Tree, node: int, candidates: Sequence[Tokens]) -> list[float]:
    """The log probability of each candidate, all in one pass."""
    paths = tree.grow([(node, tokens[:-1]) for tokens in candidates], every=True)
    return [
        sum(float(tree.after(before)[token]) for before, token in zip((node, *path), tokens, strict=True))
        for path, tokens in zip(paths, candidates, strict=True)
    ]


@dataclass
class Trie(Generic[T]):
    children: dict[int, "Trie[T]"] = field(default_factory=dict)
    value: T | None = None
    slot: "Trie[T] | None" = None
    """Where a sentence goes on after a name."""

    def add(self, tokens: Sequence[int]) -> "Trie[T]":
        for token in tokens:
            self = self.children.setdefault(token, Trie())
        return self


F = TypeVar("F")
N = TypeVar("N")


@dataclass(frozen=True)
class Found(Generic[F, N]):
    frame: F
    name: N | None
    score: float


@dataclass(frozen=True)
class _Partial(Generic[F, N]):
    node: int
    frame: Trie[F]
    spelling: Trie[N] | None = None
    name: N | None = None
    score: float = 0.0

    def moves(self, names: Trie[N]) -> Iterator[tuple[int, Trie[F], Trie[N] | None, N | None]]:
        if self.spelling:
            yield from ((token, self.frame, rest, None) for token, rest in self.spelling.children.items())
            if self.spelling.value is None:
                return
        name = self.spelling.value if self.spelling else self.name
        yield from ((token, rest, None, name) for token, rest in self.frame.children.items())
        if self.frame.slot:
            yield from ((token, self.frame.slot, rest, None) for token, rest in names.children.items())


def expected(
    tree: Tree, node: int, frames: Sequence[Trie[F]], names: Trie[N], width: int, floor: float, spread: float
) -> list[Found[F, N]]:
    """Frames with any name in their slot, best first. Nothing below `floor`, or `spread` below the best."""
    found: list[Found[F, N]] = []
    frontier = [_Partial[F, N](node, root) for root in frames]
    while frontier:
        moves = []
        for partial in frontier:
            following = tree.after(partial.node)
            for token, frame, spelling, name in partial.moves(names):
                if (score := partial.score + float(following[token])) > floor:
                    moves.append((score, token, partial, frame, spelling, name))
        for score, token, _, frame, _, name in moves:
            if token == tree.whisper.end and frame.value is not None:
                found.append(Found(frame.value, name, score))
                floor = max(floor, score - spread)
        alive = (move for move in moves if move[1] != tree.whisper.end and move[0] > floor)
        best = heapq.nlargest(width, alive, key=lambda move: move[0])
        tree.forget(partial.node for partial in frontier)
        nodes = tree.grow([(partial.node, (token,)) for _, token, partial, *_ in best])
        frontier = [
            _Partial(path[0], frame, spelling, name, score)
            for path, (score, _, _, frame, spelling, name) in zip(nodes, best, strict=True)
        ]
    return sorted((result for result in found if result.score >= floor), key=lambda result: -result.score)
