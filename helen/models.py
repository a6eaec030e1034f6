"""Finds each model on disk, and downloads it on first use. Once cached, nothing here touches the network."""

import hashlib
import json
import re
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial, reduce
from pathlib import Path

from helen import paths
from helen.errors import HelenError

DEFAULT_WHISPER = "openai/whisper-base.en"
DEFAULT_VOICE = "en_US-ljspeech-medium"
_SUMS = "sums.json"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_VOICE_NAME = re.compile(r"(?P<language>[a-z]{2,3})_[A-Z]{2}-\w+-\w+")


def whisper(name: str) -> Path:
    """A folder in CTranslate2 format, from a folder or hub name in that format or in Transformers'."""
    source = Path(name)
    if (source / "model.bin").is_file():
        return source
    target = paths.cache() / "whisper" / name.strip("/").replace("/", "--")
    if _is_sound(target):
        return target
    if not (source / "model.safetensors").is_file() and not _HUB_NAME.fullmatch(name):
        raise HelenError(f"{name} is not a hub name, or a folder with model.bin or model.safetensors in it.")

    from helen.hearing.whisper.convert import convert

    with _building(target) as folder, _scratch(target.parent) as scratch:
        if not source.is_dir():
            source = Path(scratch)
            _download_whisper(name, source)
        if (source / "model.bin").is_file():
            shutil.copytree(source, folder, dirs_exist_ok=True)
        else:
            try:
                convert(source, folder)
            except Exception as error:  # safetensors' and tokenizers' errors share no base
                raise HelenError(f"{name} is not a whole Whisper model: {error}") from error
    return target


def whisper_parts(folder: Path, adapted: bool) -> Path:
    """The model's encoder alone, and the ONNX graphs of its decoder, built on first use."""
    from helen.hearing.whisper import adapter, graph, weights

    file = folder / "model.bin"
    identity = f"{file.resolve()} {file.stat().st_size} {file.stat().st_mtime_ns} {graph.REVISION}"
    identity += f" {adapter.revision()}" if adapted else ""
    target = paths.cache() / "whisper-parts" / hashlib.sha256(identity.encode()).hexdigest()[:16]
    if not _is_sound(target):
        with _building(target) as scratch:
            original = weights.read_weights(file)
            graph.build(original, scratch)
            weights.save_encoder(adapter.merged(original) if adapted else original, folder, scratch)
            if adapted:
                weights.save_encoder(original, folder, scratch / adapter.STOCK)
    return target


def voice(name: str) -> Path:
    """A Piper voice's .onnx file, with its .onnx.json beside it."""
    if name.endswith(".onnx"):
        for file in (name, f"{name}.json"):
            if not Path(file).is_file():
                raise HelenError(f"The voice needs {file}, which does not exist.")
        return Path(name)
    parts = _VOICE_NAME.fullmatch(name)
    if not parts:
        raise HelenError(f"{name} is not an .onnx file or a Piper voice's name, such as {DEFAULT_VOICE}.")
    target = paths.cache() / "voices" / name
    if not _is_sound(target):
        remote = f"{parts['language']}/{name.replace('-', '/')}/{name}.onnx"
        with _building(target) as folder:
            for file in (f"{remote}.json", remote):
                _download("rhasspy/piper-voices", file, folder).rename(folder / Path(file).name)
    return target / f"{name}.onnx"


def _download_whisper(name: str, folder: Path) -> None:
    transformers = "d_model" in _download(name, "config.json", folder).read_text()
    _download(name, "tokenizer.json", folder)
    if transformers:
        _download(name, "generation_config.json", folder)
        _download(name, "model.safetensors", folder)
        return
    _download(name, "model.bin", folder)
    try:
        _download(name, "vocabulary.txt", folder)
    except HelenError:
        _download(name, "vocabulary.json", folder)


def _download(repository: str, file: str, folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    print(f"Downloading {Path(file).name} from {repository}", file=sys.stderr)
    try:
        return Path(hf_hub_download(repository, file, local_dir=folder))
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise HelenError(
            f"Could not download {file} of {repository} from the Hugging Face hub: {str(error).partition(chr(10))[0]}\n"
            "Check the name and the network, or name a local copy under `hearing: model:` or `speech: voice:`."
        ) from error


@contextmanager
def _scratch(parent: Path) -> Iterator[str]:
    try:
        parent.mkdir(parents=True, exist_ok=True)
        for left in parent.glob("tmp*"):  # by a download that was killed
            if time.time() - left.stat().st_mtime > 86_400:
                shutil.rmtree(left, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=parent) as scratch:
            yield scratch
    except OSError as error:
        raise HelenError(f"Cannot put a model in {parent}: {error.strerror or error}.") from error


@contextmanager
def _building(target: Path) -> Iterator[Path]:
    """The folder appears whole or not at all, so a download that was cut off is never taken for a model."""
    with _scratch(target.parent) as scratch:
        folder = Path(scratch) / target.name
        folder.mkdir()
        yield folder
        (folder / _SUMS).write_text(json.dumps(_sums(folder)))
        if not target.exists():
            folder.rename(target)


def _sums(folder: Path) -> dict[str, int]:
    sums = {}
    for file in (file for file in folder.rglob("*") if file.is_file() and file.name != _SUMS):
        with file.open("rb") as stream:
            sums[str(file.relative_to(folder))] = reduce(
                lambda so_far, block: zlib.crc32(block, so_far), iter(partial(stream.read, 1 << 20), b""), 0
            )
    return sums


def _is_sound(target: Path) -> bool:
    """A damaged model may load and then talk nonsense. It is only a cache, so it is made again."""
    if not (target / _SUMS).exists():
        return target.is_dir()
    with suppress(OSError, ValueError):
        if json.loads((target / _SUMS).read_bytes()).items() <= _sums(target).items():
            return True
    print(f"The cached model in {target} is damaged, so it will be made again.", file=sys.stderr)
    shutil.rmtree(target, ignore_errors=True)
    return False
