"""Reads and writes the variables of CTranslate2's model.bin."""

import re
import shutil
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = dict[str, NDArray[Any]]
HEAD_SIZE = 64
_DTYPES = [np.dtype(name) for name in ("float32", "int8", "int16", "int32", "float16")]
_FORMAT, _WHISPER_REVISION = 6, 3


def read_weights(file: Path) -> Weights:
    """Mapped, so that only what is used takes memory."""
    data, position = np.memmap(file, np.uint8, "r"), 4

    def take(layout: str) -> tuple[int, ...]:
        nonlocal position
        position += struct.calcsize(f"<{layout}")
        return struct.unpack_from(f"<{layout}", data.data, position - struct.calcsize(f"<{layout}"))

    def text() -> str:
        return bytes(take(f"{take('H')[0]}B")[:-1]).decode()

    text()
    weights: Weights = {}
    for _ in range(take("II")[1]):
        name, shape = text(), take(f"{take('B')[0]}I")
        dtype, size = take("BI")
        weights[name] = np.frombuffer(data, _DTYPES[dtype], int(np.prod(shape)), position).reshape(shape)
        position += size
    for _ in range(take("I")[0]):
        alias, name = text(), text()
        weights |= {alias + part: weights[name + part] for part in ("", "_scale") if name + part in weights}
    return weights


def rows(weights: Weights, name: str, index: Any = slice(None)) -> NDArray[np.float32]:
    """Rows of a matrix as floats, whether or not it is stored quantised."""
    matrix: NDArray[np.float32] = weights[name][index].astype(np.float32)
    scale = weights.get(f"{name}_scale")
    return matrix if scale is None else np.asarray((matrix.T / (scale[index] if scale.ndim else scale)).T, np.float32)


def layer_count(weights: Weights) -> int:
    return sum(name.startswith("decoder/") and name.endswith("ffn/linear_0/weight") for name in weights)


def save_encoder(weights: Weights, source: Path, target: Path) -> None:
    """A model that CTranslate2 can encode with, less the two thirds of its memory that only decoding needs."""

    def text(value: str) -> bytes:
        return struct.pack("<H", len(value) + 1) + value.encode() + b"\0"

    kept = {name: value for name, value in weights.items() if not re.match(r"decoder/layer_[1-9]", name)}
    for name in ("decoder/embeddings/weight", "decoder/projection/weight"):
        kept[name] = kept[name][:, :4]
    target.mkdir(exist_ok=True)
    with (target / "model.bin").open("wb") as file:
        file.write(struct.pack("<I", _FORMAT) + text("WhisperSpec") + struct.pack("<II", _WHISPER_REVISION, len(kept)))
        for name, value in kept.items():
            layout = struct.pack(
                f"<B{value.ndim}IBI", value.ndim, *value.shape, _DTYPES.index(value.dtype), value.nbytes
            )
            file.write(text(name) + layout + value.tobytes())
        file.write(struct.pack("<I", 0))
    for extra in (source / "config.json", *source.glob("vocabulary.*")):
        shutil.copy(extra, target)
