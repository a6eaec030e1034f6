"""Loads Whisper, and encodes an utterance into a tree of tokens that searches can grow."""

import json
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer as Vocabulary

from channels.sound import RATE, Samples
from helen import models
from helen.errors import HelenError
from helen.hearing.runtime import session
from helen.hearing.whisper import adapter
from helen.hearing.whisper.spectrum import spectrum
from helen.hearing.whisper.weights import HEAD_SIZE, read_weights, rows

ROOT = -1
Tokens = tuple[int, ...]
_LOOKED_UP = ("decoder/embeddings/", "decoder/position_encodings/")


def default_threads() -> int:
    return min(len(os.sched_getaffinity(0)), 4)


class Whisper:
    def __init__(self, folder: Path, threads: int | None = None, device: str = "cpu") -> None:
        threads = threads or default_threads()
        # After the smallest product, NumPy's own threads spin long enough to halve Whisper's speed.
        threadpool_limits(1, "blas")
        try:
            weights = read_weights(folder / "model.bin")
            self.adapted = adapter.suits(weights)
            # Copied, so that the rest of the file does not stay in memory.
            self._weights = {name: x.copy() for name, x in weights.items() if name.startswith(_LOOKED_UP)}
            parts = self._parts = models.whisper_parts(folder, self.adapted)
            self._load = partial(ctranslate2.models.Whisper, device=device, compute_type="int8", intra_threads=threads)
            self._encoder = self._load(str(parts))
            vocabulary = Vocabulary.from_file(str(folder / "tokenizer.json"))
            self._audio, self._step = (session(parts / f"{name}.onnx", threads) for name in ("audio", "step"))
        except Exception as error:  # tokenizers raises a bare Exception, and onnxruntime's errors share no base
            raise HelenError(f"Cannot load the Whisper model in {folder} on {device}: {error}") from error
        self._features = FeatureExtractor(self._encoder.n_mels)
        self._tokenizer = Tokenizer(vocabulary, self._encoder.is_multilingual, "transcribe", "en")
        self.end: int = self._tokenizer.eot
        self._banned = np.zeros(len(self._weights["decoder/embeddings/weight"]), np.float32)
        self._banned[
            [*json.loads((folder / "config.json").read_bytes())["suppress_ids"], *self._tokenizer.non_speech_tokens]
        ] = -1e4
        self._banned[self.end + 1 :] = -1e4

    def tokens(self, text: str) -> Tokens:
        return tuple(self._tokenizer.encode(text))

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens))).strip()

    def opening(self, prompt: str) -> Tokens:
        """What comes before the first word."""
        earlier = (self._tokenizer.sot_prev, *self.tokens(f" {prompt}")) if prompt else ()
        return (*earlier, *self._tokenizer.sot_sequence, self._tokenizer.no_timestamps)

    def encode(self, speech: Samples) -> Samples:
        """One row for each 20 ms."""
        return _encode(self._encoder, spectrum(self._features, speech, self.adapted))

    def listen(self, speech: Samples) -> "Tree":
        return Tree(self, self.encode(speech), len(speech) / RATE)

    def listen_unadapted(self, speech: Samples) -> "Tree | None":
        """Seldom needed, so that encoder is loaded each time. None if the cache has been cleared since the start."""
        try:
            encoder = self._load(str(self._parts / adapter.STOCK))
        except RuntimeError:
            return None
        return Tree(self, _encode(encoder, spectrum(self._features, speech, adapted=False)), len(speech) / RATE)

    def attend(self, states: Samples) -> dict[str, np.ndarray]:
        """What the decoder reads of the encoder's states."""
        return {f"audio{n}": x for n, x in enumerate(self._audio.run(None, {"states": states}))}

    def step(self, tokens: Sequence[int], positions: Sequence[int], inputs: dict[str, np.ndarray]) -> list[Samples]:
        embedded = rows(self._weights, "decoder/embeddings/weight", list(tokens))
        embedded += rows(self._weights, "decoder/position_encodings/encodings", list(positions))
        return list(self._step.run(None, inputs | {"embedded": embedded, "banned": self._banned}))


def _encode(encoder: ctranslate2.models.Whisper, mel: Samples) -> Samples:
    encoded = encoder.encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(mel[None])), to_cpu=True)
    return np.asarray(np.array(encoded, np.float32)[0])


class Tree:
    """Token sequences over one utterance. A node is a token with its ancestors, and is computed once."""

    def __init__(self, whisper: Whisper, states: Samples, seconds: float) -> None:
        self.whisper, self.states, self.seconds, self._audio = whisper, states, seconds, whisper.attend(states)
        self._past = [np.zeros((len(self._audio["audio0"]), 0, HEAD_SIZE), np.float32)] * len(self._audio)
        self._children: dict[tuple[int, int], int] = {}
        self._lineage: dict[int, list[int]] = {ROOT: []}
        self._next: dict[int, Samples] = {}

    def begin(self, prompt: str = "", said: Tokens = ()) -> int:
        """The node from which the words go on."""
        return self.grow([(ROOT, self.whisper.opening(prompt) + said)])[0][-1]

    def grow(self, branches: Sequence[tuple[int, Sequence[int]]], every: bool = False) -> list[list[int]]:
        """Adds tokens under each node in one pass, and gives their nodes. `after` gets each last, or `every` one."""
        first, tokens, paths = len(self._children), list[int](), list[list[int]]()
        for node, branch in branches:
            paths.append([])
            for token in branch:
                if (node, token) not in self._children:
                    self._children[node, token] = first + len(tokens)
                    self._lineage[first + len(tokens)] = [*self._lineage[node], first + len(tokens)]
                    tokens.append(token)
                node = self._children[node, token]
                paths[-1].append(node)
        if tokens:
            new = range(first, first + len(tokens))
            mask = np.full((len(tokens), new.stop), -1e9, np.float32)
            for row, node in enumerate(new):
                mask[row, self._lineage[node]] = 0
            wanted = sorted({node for path in paths for node in (path if every else path[-1:]) if node >= first})
            inputs = {f"past{n}": x for n, x in enumerate(self._past)} | {
                "mask": mask,
                "wanted": np.array(wanted) - first,
            }
            positions = [len(self._lineage[node]) - 1 for node in new]
            following, *self._past = self.whisper.step(tokens, positions, inputs | self._audio)
            self._next.update(zip(wanted, following, strict=True))
        return paths

    def after(self, node: int) -> Samples:
        """The log probability of each token that could come next."""
        return self._next[node]
