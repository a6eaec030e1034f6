"""Low-rank additions that fit base.en's encoder to rooms, noise and a window no longer than the speech."""

import zlib
from pathlib import Path

import numpy as np

from helen.hearing.whisper.weights import Weights, rows

WEIGHTS = Path(__file__).parents[1] / "base.en.npz"
"""With the phone model's, since the two are trained together."""
STOCK = "stock"
"""The folder of the encoder as it was, inside that of the adapted one."""
SIGNATURE = "encoder/layer_norm/gamma"
"""Tells one encoder from any other, however it was converted."""


def suits(weights: Weights) -> bool:
    with np.load(WEIGHTS) as stored:
        own, other = stored["signature"], rows(weights, SIGNATURE)
    return own.shape == other.shape and np.allclose(own, other, atol=0.01)


def revision() -> int:
    return zlib.crc32(WEIGHTS.read_bytes())


def merged(weights: Weights) -> Weights:
    """In the same number formats, so the adapted encoder costs no more to run."""
    result = dict(weights)
    with np.load(WEIGHTS) as stored:
        for name, old in weights.items():
            if name in stored:
                new = rows(weights, name) + stored[name]
            elif f"{name}/up" in stored:
                addition = stored[f"{name}/up"].astype(np.float32) @ stored[f"{name}/down"].astype(np.float32)
                new = rows(weights, name).reshape(addition.shape) + addition
            else:
                continue
            if old.dtype == np.int8:
                result[f"{name}_scale"] = 127 / np.abs(new).max(axis=1)
            if f"{name}_scale" in result:
                new = np.rint(new.T * result[f"{name}_scale"]).T
            result[name] = new.astype(old.dtype).reshape(old.shape)
    return result
