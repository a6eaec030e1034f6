"""Trains the phone model. It needs PyTorch, which Helen does not.

python -m helen.hearing.phones.fit RECORDING...
"""

import random
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm, trange

from helen import models
from helen.hearing.phones import corpus
from helen.hearing.phones.model import PHONES, WEIGHTS, indices, spoken_part
from helen.hearing.phonetics import sounds
from helen.hearing.whisper.model import Whisper

Example = tuple[NDArray[np.float16], str]
"""The encoder's states, and the sounds that were said."""
_WIDTH, _BATCH = 256, 16


def examples(recordings: Sequence[Path], whisper: Whisper) -> list[Example]:
    chance = np.random.default_rng(1)
    clips = corpus.clips(recordings, whisper)
    heard = ((corpus.placed(audio, chance), text) for audio, text in tqdm(clips, "Encoding", unit="clip"))
    return [(spoken_part(whisper.encode(audio), len(audio)).astype(np.float16), sounds(text)) for audio, text in heard]


def fit(examples: Sequence[Example], epochs: int = 7) -> dict[str, NDArray[Any]]:
    """The network of `model.py`, by connectionist temporal classification."""
    torch = import_module("torch")
    torch.manual_seed(1)
    nn, functional = torch.nn, torch.nn.functional
    sample = np.concatenate([states for states, _ in examples[::20]]).astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0)
    sizes = [(4 * len(mean), _WIDTH), (3 * _WIDTH, _WIDTH), (3 * _WIDTH, _WIDTH), (_WIDTH, len(PHONES))]
    layers = nn.ModuleList(nn.Linear(*size) for size in sizes)

    def around(x: Any, size: int, step: int) -> Any:
        return functional.pad(x, (0, 0, 1, 1)).unfold(1, size, step).transpose(2, 3).flatten(2)

    def dropped(x: Any, share: float) -> Any:
        return functional.dropout1d(x.transpose(1, 2), share).transpose(1, 2)

    def network(x: Any) -> Any:
        x = layers[0](around(dropped(x, 0.15), 4, 2)).relu()
        for layer in layers[1:-1]:
            x = x + layer(around(dropped(x, 0.1), 3, 1)).relu()
        return layers[-1](dropped(x, 0.1)).log_softmax(-1)

    steps = epochs * -(-len(examples) // _BATCH)
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1.5e-3, total_steps=steps, pct_start=0.1)
    chance = random.Random(1)
    for _ in (progress := trange(epochs, desc="Fitting", unit="epoch")):
        by_length = sorted(examples, key=lambda example: len(example[0]) + chance.uniform(0, 10))
        batches = [by_length[start : start + _BATCH] for start in range(0, len(by_length), _BATCH)]
        losses = []
        for batch in chance.sample(batches, len(batches)):
            states = [torch.from_numpy((each - mean) / spread) for each, _ in batch]
            targets = [torch.tensor(indices(said)) for _, said in batch]
            loss = functional.ctc_loss(
                network(nn.utils.rnn.pad_sequence(states, batch_first=True)).transpose(0, 1),
                torch.cat(targets),
                [len(each) // 2 for each in states],
                [len(each) for each in targets],
                zero_infinity=True,
            )
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        progress.set_postfix(loss=np.mean(losses))
    learnt = {name: value.detach().numpy() for name, value in layers.named_parameters()}
    return {name: value.astype(np.float16) for name, value in (learnt | {"mean": mean, "spread": spread}).items()}


if __name__ == "__main__":
    whisper = Whisper(models.whisper(models.DEFAULT_WHISPER))
    weights = fit(examples([Path(file) for file in sys.argv[1:]], whisper))
    np.savez(WEIGHTS, allow_pickle=False, signature=whisper.signature, **weights)
