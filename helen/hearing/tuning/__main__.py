import argparse
from pathlib import Path

import numpy as np
from tqdm import tqdm

from helen import models
from helen.hearing import recordings
from helen.hearing.phones.model import PHONES
from helen.hearing.tuning import corpus
from helen.hearing.tuning.fit import batches, fit
from helen.hearing.tuning.network import Network, Tensor, torch
from helen.hearing.whisper import adapter
from helen.hearing.whisper.model import Whisper
from helen.hearing.whisper.weights import read_weights

_RANK, _BATCH_SECONDS = 32, 44

parser = argparse.ArgumentParser(prog="python -m helen.hearing.tuning", description="See docs/audio.md.")
parser.add_argument("readers", nargs="+", type=Path, metavar="RECORDING", help="people reading aloud")
parser.add_argument("--noise", action="append", default=[], type=Path, metavar="RECORDING")
parser.add_argument("--sentences", type=int, default=3000, help="how many to synthesise")
parser.add_argument("--minutes", type=float, default=60, help="how long to learn for")
parser.add_argument("--out", type=Path, required=True, metavar="FILE.npz")
arguments = parser.parse_args()

folder = models.whisper(models.DEFAULT_WHISPER)
whisper, device = Whisper(folder), "cuda" if torch.cuda.is_available() else "cpu"
examples = list(tqdm(corpus.examples(arguments.readers, whisper, arguments.sentences), "Gathering", unit="clip"))
torch.manual_seed(1)
network = Network(read_weights(folder / "model.bin"), len(PHONES), _RANK, device)
# It goes on from the shipped weights.
with np.load(adapter.WEIGHTS) as stored:
    weights = dict(stored)
for name, value in network.learnt.items():
    value.data.copy_(torch.from_numpy(weights[name]))

with tqdm(desc="Learning", total=100, unit="%") as bar:

    def report(progress: float, losses: Tensor) -> None:
        bar.set_postfix_str("sounds {:.2f}, words {:.2f}".format(*losses), refresh=False)
        bar.update(int(100 * progress) - bar.n)

    stream = batches(examples, [recordings.read(file) for file in arguments.noise], _BATCH_SECONDS, seed=1)
    standard = torch.from_numpy(np.stack([weights["mean"], weights["spread"]])).float().to(device)
    fit(network, stream, standard, arguments.minutes, report)
weights |= {name: value.detach().cpu().numpy().astype(np.float16) for name, value in network.learnt.items()}
np.savez(arguments.out, allow_pickle=False, **weights)
