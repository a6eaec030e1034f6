"""Lays strings of sounds over an utterance.

A fit is a log probability less that of the likeliest sounds: 0 is perfect, and a stretch left free costs nothing.
An edge holds a fit for each moment, of all that was said up to it.
"""

from collections.abc import Sequence

import numpy as np

from channels.sound import Samples
from helen.hearing.phones.model import indices
from helen.hearing.phonetics import sounds

_IMPOSSIBLE = np.float32(-1e4)


class Strings:
    """Strings of sounds as columns of states: a blank, which may be skipped, before each sound."""

    def __init__(self, strings: Sequence[str]) -> None:
        coded = {string: indices(string) for string in set(strings)}
        self.lengths = np.array([2 * len(coded[string]) for string in strings], np.intp)
        size = int(self.lengths.max(initial=2))
        padded = b"".join(bytes(coded[string]).ljust(size // 2, b"\0") for string in strings)
        self.states = np.zeros((size, len(strings)), np.intp)
        self.states[1::2] = np.frombuffer(padded, np.uint8).reshape(len(strings), size // 2).T


class Alignment:
    def __init__(self, log_probabilities: Samples) -> None:
        self._fits = log_probabilities - log_probabilities.max(axis=1, keepdims=True)
        self.quiet: Samples = np.concatenate([np.zeros(1, np.float32), np.cumsum(self._fits[:, 0])])
        """The edge of saying nothing."""

    def after(self, edge: Samples, strings: Strings) -> Samples:
        """The edge of each string if it follows `edge`, which is one for all or one for each."""
        size, count = strings.states.shape
        edges = np.broadcast_to(edge, (count, len(self.quiet)))
        ends = np.full((len(self.quiet), count), _IMPOSSIBLE)
        # Row 1 is the way in, and stands where a sound before the first would.
        state = np.full((size + 2, count), _IMPOSSIBLE)
        columns, last = np.arange(count), strings.lengths + 1
        for moment, fits in enumerate(self._fits):
            state[1] = edges[:, moment]
            reached = np.maximum(state[2:], state[1:-1])
            np.maximum(reached[1::2], state[1:-2:2], out=reached[1::2])
            np.add(reached, fits.take(strings.states), out=state[2:])
            ends[moment + 1] = state[last, columns]
        said = np.where(strings.lengths[:, None] > 0, ends.T, edges)
        return np.asarray(np.maximum.accumulate(said - self.quiet, axis=1) + self.quiet)

    def fits(self, edge: Samples, texts: Sequence[str]) -> Samples:
        """Of each text to all that follows `edge`."""
        return self.after(edge, Strings([sounds(text) for text in texts]))[:, -1]

    def closing(self, endings: Sequence[str]) -> Samples:
        """For each string and moment, its fit to all that is left. Added to an edge, it peaks at the whole fit."""
        backwards = Alignment(self._fits[::-1])
        return backwards.after(backwards.quiet, Strings([ending[::-1] for ending in endings]))[:, ::-1]
