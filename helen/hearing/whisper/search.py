"""Two ways to read a tree: whatever Whisper finds likeliest, and how likely it finds given sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from helen.gate.words import key, words
from helen.hearing.whisper.model import Tokens, Tree, Whisper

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


def weakest_word(whisper: Whisper, path: Decoding, name: str = "") -> float:
    """Leaves out the name, which Whisper is always unsure how to spell, and the punctuation."""
    pieces = (key(words(whisper.text([token]))) for token in path.tokens)
    scored = zip(pieces, path.scores, strict=False)
    return min((score for piece, score in scored if piece not in key(words(name))), default=0.0)


def scores(tree: Tree, node: int, candidates: Sequence[Tokens]) -> list[float]:
    """The log probability of each candidate, all in one pass."""
    paths = tree.grow([(node, tokens[:-1]) for tokens in candidates], every=True)
    return [
        sum(float(tree.after(before)[token]) for before, token in zip((node, *path), tokens, strict=True))
        for path, tokens in zip(paths, candidates, strict=True)
    ]
