"""Finds sound devices by name. Their numbers change whenever something is plugged in."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes.util import find_library
from itertools import product
from types import ModuleType
from typing import Any, Literal
from weakref import WeakSet

_MISSING = "PortAudio is missing: install the package libportaudio2"
USUAL_RATE = 48_000
"""What sound servers run at, whatever they advertise. Any other rate makes their blocks uneven."""
_library = threading.Lock()
"""PortAudio does not open, close or start again safely from two threads."""
_streams = WeakSet[Any]()


class AudioError(Exception):
    pass


def require_portaudio() -> None:
    """Without starting it, which waits for the sound server."""
    if find_library("portaudio") is None:
        raise AudioError(_MISSING)


def portaudio() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(_MISSING) from error
    module: ModuleType = sounddevice
    return module


def rescan() -> None:
    """PortAudio lists the devices once, as it starts. Starting it again would close any stream that is open."""
    with _library:
        if all(stream.closed for stream in _streams):
            sd = portaudio()
            sd._terminate()
            sd._initialize()


@contextmanager
def opened(kind: Literal["input", "output"], name: str | None, block_seconds: float, **options: Any) -> Iterator[Any]:
    with _library:
        stream = _open(kind, name, block_seconds, **options)
    try:
        yield stream
    finally:
        with _library:
            stream.close()


def _open(kind: Literal["input", "output"], name: str | None, block_seconds: float, **options: Any) -> Any:
    """A stream of floats, at the usual rate and in mono where the device allows, and otherwise as it is."""
    sd = portaudio()
    try:
        device = sd.query_devices(name, kind)
    except (ValueError, sd.PortAudioError) as error:
        present = ", ".join(d["name"] for d in sd.query_devices() if d[f"max_{kind}_channels"]) or "none"
        wanted = f"single {kind} device matches '{name}'" if name else f"default {kind} device"
        raise AudioError(f"no {wanted} (devices: {present})") from error
    stream, problem = sd.InputStream if kind == "input" else sd.OutputStream, None
    for rate, channels in product((USUAL_RATE, int(device["default_samplerate"])), (1, device[f"max_{kind}_channels"])):
        try:
            made = stream(rate, round(rate * block_seconds), device["index"], channels, "float32", **options)
            _streams.add(made)
            return made
        except sd.PortAudioError as error:
            problem = error
    raise AudioError(f"cannot open the {kind} device '{device['name']}': {problem}")
