"""The recipe: what is said, how it is varied, and the small network that learns it."""

import random
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from rapidfuzz import fuzz, process
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from tokenizers import Tokenizer
from tqdm import tqdm, trange

from channels.sound import RATE, Samples, silence, trim
from helen import models
from helen.gate.phrase import name_in
from helen.hearing import recordings, wake
from helen.hearing.phonetics import sounds
from helen.hearing.training import speakers
from helen.hearing.training.acoustics import Rooms, excerpt

_OPENING = int(wake.OPENING_SECONDS * RATE)
_ROOM_SECONDS = 3600
_EPOCHS = 12


@dataclass(frozen=True)
class Amounts:
    """Clips of each sort to synthesise, and the variations made of each."""

    phrases: int = 420
    near_misses: int = 420
    others: int = 500
    variations: int = 7


def train(
    phrase: str, own: Sequence[Path] = (), room: Sequence[Path] = (), amounts: Amounts | None = None, seed: int = 1
) -> bytes:
    """An openWakeWord model in ONNX format. `own` are clips of the phrase; `room` is any audio without it."""
    amounts = amounts or Amounts()
    chance = np.random.default_rng(seed)
    recorded = [trim(recordings.read(path), 0.06) for path in own]
    background = [_start_of(path, _ROOM_SECONDS / len(room)) for path in room]
    phrases, near_misses, others = _synthesise(phrase, amounts, random.Random(seed))
    if recorded:
        phrases += recorded * max(len(phrases) // 3 // len(recorded), 1)

    rooms, embed = Rooms(background, chance), wake.Embedder()

    def utterance(clip: Samples) -> tuple[Samples, float]:
        """The clip as an utterance's opening, often with more talk after it, and the time at which it ends."""
        head = np.concatenate([silence(chance.uniform(0.05, 0.45)), rooms.other_throat(clip)])
        after = others[chance.integers(len(others))] if chance.random() < 0.5 else silence(0)
        whole = np.concatenate([head, silence(chance.uniform(0, 0.3)), after, silence(chance.uniform(0.1, 0.4))])
        return rooms.place(whole[:_OPENING]), len(head) / RATE

    def positives() -> Iterator[Samples]:
        for clip in tqdm(phrases * amounts.variations, "Varying the phrase", unit="clip"):
            audio, ends = utterance(clip)
            windows = wake.windows(embed(audio))
            late = wake.FIRST_WINDOW_ENDS + np.arange(len(windows)) * wake.STEP_SECONDS - ends
            yield windows[(late > 0) & (late < 0.36)]

    def negatives() -> Iterator[Samples]:
        clips = (near_misses + others) * amounts.variations
        talk = [excerpt(audio, _OPENING, chance) for audio in background for _ in range(len(audio) // _OPENING)]
        for index, clip in enumerate(tqdm(clips + talk, "Varying other speech", unit="clip")):
            audio = utterance(clip)[0] if index < len(clips) else clip
            windows = wake.windows(embed(rooms.noise(_OPENING) if index % 40 == 0 else audio))
            yield windows[chance.integers(3) :: 3]

    return _fit(np.concatenate(list(positives())), np.concatenate(list(negatives())), seed)


def _start_of(path: Path, seconds: float) -> Samples:
    return np.concatenate([block for block, _ in zip(recordings.blocks(path), range(int(seconds) + 1), strict=False)])


def _synthesise(phrase: str, amounts: Amounts, chance: random.Random) -> list[list[Samples]]:
    name = name_in(phrase)
    greeting = phrase.removesuffix(name)
    words = english_words()
    own_sound = sounds(name)
    # A word that holds the name, or differs only in a weak vowel, would teach the model to miss people's accents.
    unlike = {word: sound for word in words if fuzz.partial_ratio(own_sound, sound := sounds(word)) < 100}
    unlike |= {word: sound for word in words if (sound := sounds(word)) in own_sound and sound != own_sound}
    nearest = [word for _, _, word in process.extract(own_sound, unlike, scorer=fuzz.ratio, limit=40)]
    common = [word for word in words[:4000] if word in unlike]

    def ending() -> str:
        return chance.choice(",,.!?")

    scripts = [
        [
            chance.choice([phrase, phrase, name, f"{greeting.strip()}, {name}"]) + ending()
            for _ in range(amounts.phrases)
        ],
        [
            chance.choice(["", greeting]) + nearest[int(len(nearest) * chance.random() ** 2.5)] + ending()
            for _ in range(amounts.near_misses)
        ],
        [
            " ".join(common[int(len(common) * chance.random() ** 3)] for _ in range(chance.randint(1, 5))) + ending()
            for _ in range(amounts.others)
        ],
    ]
    voices = speakers.for_training()
    return [
        [chance.choice(voices)(text.lstrip(", "), chance) for text in tqdm(script, f"Synthesising {sort}", unit="clip")]
        for sort, script in zip(("the phrase", "near misses", "other speech"), scripts, strict=True)
    ]


def english_words() -> list[str]:
    """Whisper's vocabulary is a word list that is already here, commonest first."""
    tokens = Tokenizer.from_file(str(models.whisper(models.DEFAULT_WHISPER) / "tokenizer.json")).get_vocab()
    whole = (
        token[1:].lower() for token in sorted(tokens, key=tokens.__getitem__) if re.fullmatch("Ġ[A-Za-z][a-z]+", token)
    )
    return list(dict.fromkeys(whole))


def _fit(positives: Samples, negatives: Samples, seed: int) -> bytes:
    examples = np.concatenate([positives, negatives])
    labels = np.arange(len(examples)) < len(positives)
    mean, spread = examples.mean((0, 1)), examples.std((0, 1))
    examples = ((examples - mean) / spread).reshape(len(examples), -1)
    network = MLPClassifier((96,), alpha=0.02, batch_size=256, learning_rate_init=5e-4, random_state=seed)
    chance = np.random.default_rng(seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for _ in trange(_EPOCHS, desc="Fitting", unit="epoch"):
            # Noise on the inputs stands in for the gap between synthetic voices and people.
            noisy = examples + 0.8 * chance.standard_normal(examples.shape, np.float32)
            network.partial_fit(noisy, labels, classes=[False, True])

    make = onnx.helper
    constants = dict(
        zip(
            ("mean", "spread", "w0", "w1", "b0", "b1"),
            (mean, spread, *network.coefs_, *network.intercepts_),
            strict=True,
        )
    )
    steps = [
        ("Sub", ["embeddings", "mean"], "centred"),
        ("Div", ["centred", "spread"], "scaled"),
        ("Flatten", ["scaled"], "flat"),
        ("Gemm", ["flat", "w0", "b0"], "hidden"),
        ("Relu", ["hidden"], "active"),
        ("Gemm", ["active", "w1", "b1"], "logit"),
        ("Sigmoid", ["logit"], "score"),
    ]
    graph = make.make_graph(
        [make.make_node(operator, inputs, [output]) for operator, inputs, output in steps],
        "wake",
        [make.make_tensor_value_info("embeddings", onnx.TensorProto.FLOAT, [1, wake.WINDOW, wake.EMBEDDING_SIZE])],
        [make.make_tensor_value_info("score", onnx.TensorProto.FLOAT, [1, 1])],
        [onnx.numpy_helper.from_array(np.asarray(value, np.float32), name) for name, value in constants.items()],
    )
    return bytes(make.make_model(graph, opset_imports=[make.make_opsetid("", 13)], ir_version=8).SerializeToString())
