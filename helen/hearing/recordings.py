"""Reads WAV, FLAC and Ogg files at any rate, a block at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from channels.sound import RATE, Samples
from helen.errors import HelenError

SUFFIXES = {".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3"}


def blocks(path: Path, seconds: float = 1.0) -> Iterator[Samples]:
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw) as file:
            resampler = soxr.ResampleStream(file.samplerate, RATE, 1)
            while len(block := file.read(int(seconds * file.samplerate), "float32", always_2d=True)):
                yield resampler.resample_chunk(np.nan_to_num(block.mean(axis=1), posinf=1, neginf=-1))
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    except OSError as error:
        raise HelenError(f"Cannot read {path}: {error.strerror}.") from error
    except soundfile.LibsndfileError as error:
        raise HelenError(f"{path} is not WAV, FLAC or Ogg audio: {error.error_string}") from error


def read(path: Path) -> Samples:
    return np.concatenate(list(blocks(path, 30)))


def within(folder: Path) -> list[Path]:
    found = sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    if not found:
        raise HelenError(f"{folder} is not a folder with WAV, FLAC or Ogg files in it.")
    return found
