"""Teaches the encoder two things at once: to give the phone model the sounds, and Whisper's own decoder the words."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from channels.sound import RATE, Samples
from helen.hearing.tuning.network import Network, Tensor, functional, torch
from helen.hearing.tuning.scenes import Scenes
from helen.hearing.whisper.spectrum import spectrum

_RATE = 7e-4
_OPENING_TOKENS = 2


class Example(NamedTuple):
    audio: Samples
    sounds: Sequence[int]
    tokens: Sequence[int]
    """With the opening and the end."""
    taught: Sequence[bool]
    """For each token, whether the decoder should learn to expect it."""


Batch = tuple[Samples, list[Example]]


def batches(examples: Sequence[Example], noises: Sequence[Samples], seconds: float, seed: int) -> Iterator[Batch]:
    """Without end. The clips of a batch are of much the same length, and the room fills the rest."""
    chance, features = np.random.default_rng(seed), FeatureExtractor()
    scenes = Scenes(noises, [example.audio for example in examples], chance)
    opening, end = examples[0].tokens[:_OPENING_TOKENS], examples[0].tokens[-1]
    nothing = Example(np.zeros(0, np.float32), (), (*opening, end), (*[False] * _OPENING_TOKENS, True))
    while True:
        throats = [scenes.throat() for _ in examples]
        lengths = [len(example.audio) * throat for example, throat in zip(examples, throats, strict=True)]
        order = np.argsort(lengths * chance.uniform(0.97, 1.03, len(lengths))).tolist()
        groups: list[list[int]] = []
        while order:
            count = max(int(seconds / (lengths[order[-1]] / RATE + 0.7)), 1)
            order, groups = order[:-count], [*groups, order[-count:]]
        for group in (groups[index] for index in chance.permutation(len(groups))):
            length = int(max(lengths[index] for index in group) + RATE * (0.3 + chance.exponential(0.2)))
            said = [nothing if chance.random() < 0.02 else examples[index] for index in group]
            heard = (
                scenes.place(example.audio, throats[index], length) if example.sounds else scenes.noise(length)
                for example, index in zip(said, group, strict=True)
            )
            mel = np.stack([_warped(spectrum(features, sound, adapted=True), chance) for sound in heard])
            yield _paced(mel, chance), [example._replace(audio=nothing.audio) for example in said]


def _warped(mel: Samples, chance: np.random.Generator) -> Samples:
    """Moves the formants, each its own way."""
    bands = np.arange(len(mel))
    shifts = np.interp(bands, np.linspace(0, bands[-1], 6), [0, *chance.normal(0, 0.9, 4), 0])
    return _between(mel, np.clip(bands + shifts, 0, bands[-1]), 0)


def _paced(mel: Samples, chance: np.random.Generator) -> Samples:
    """Faster or slower, at the same pitch."""
    frames = int(mel.shape[2] * chance.uniform(0.85, 1.1)) // 2 * 2
    return _between(mel, np.linspace(0, mel.shape[2] - 1, frames), 2) if chance.random() < 0.4 else mel


def _between(x: Samples, places: np.ndarray, axis: int) -> Samples:
    below, above = (x.take(side(places).astype(int), axis) for side in (np.floor, np.ceil))
    share = (places % 1).reshape(-1, *[1] * (x.ndim - axis - 1))
    return np.asarray(below + (above - below) * share, np.float32)


def fit(
    network: Network, stream: Iterator[Batch], standard: Tensor, minutes: float, report: Callable[[float, Tensor], None]
) -> None:
    """`standard` is the mean and spread of the encoder's states. `report` gets the progress and the two losses."""
    optimiser = torch.optim.AdamW(network.learnt.values(), betas=(0.9, 0.98), weight_decay=0.05)
    device, began = standard.device, time.monotonic()
    while (progress := (time.monotonic() - began) / 60 / minutes) < 1:
        optimiser.param_groups[0]["lr"] = _RATE * min(0.02 + progress / 0.04, 1, (1 - progress) / 0.7)
        mel, said = next(stream)
        written = [(torch.tensor(example.tokens), torch.tensor(example.taught)) for example in said]
        tokens, taught = (
            torch.nn.utils.rnn.pad_sequence(x, batch_first=True).to(device) for x in zip(*written, strict=True)
        )
        wanted = taught[:, 1:]
        with torch.autocast("cuda", torch.bfloat16, enabled=device.type == "cuda"):
            states = network.encode(torch.as_tensor(mel).to(device))
            odds = network.phones((states - standard[0]) / standard[1])
            logits = network.decode(states, tokens[:, :-1], wanted)
        sounds = torch.tensor([sound for example in said for sound in example.sounds], device=device)
        lengths = [odds.shape[1]] * len(said), [len(example.sounds) for example in said]
        misheard = functional.ctc_loss(odds.transpose(0, 1), sounds, *lengths, reduction="sum", zero_infinity=True)
        losses = misheard / max(len(sounds), 1), functional.cross_entropy(logits.float(), tokens[:, 1:][wanted])
        optimiser.zero_grad()
        (losses[0] + losses[1]).backward()
        torch.nn.utils.clip_grad_norm_(network.learnt.values(), 1.0)
        optimiser.step()
        report(progress, torch.stack(losses).detach())
