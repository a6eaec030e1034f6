"""Finds sound devices by name. Their numbers change whenever something is plugged in."""

from itertools import product
from types import ModuleType
from typing import Any, Literal

_USUAL_RATE = 48_000
"""What sound servers run at, whatever they advertise. Any other rate makes their blocks uneven."""


class AudioError(Exception):
    pass


def portaudio() -> ModuleType:
    try:
        import sounddevice
    except OSError as error:
        raise AudioError("PortAudio is missing: install the package libportaudio2") from error
    module: ModuleType = sounddevice
    return module


def open_stream(kind: Literal["input", "output"], name: str | None, block_seconds: float, **options: Any) -> Any:
    """A stream of floats, at the usual rate and in mono where the device allows, and otherwise as it is."""
    sd = portaudio()
    try:
        device = sd.query_devices(name, kind)
    except (ValueError, sd.PortAudioError) as error:
        present = ", ".join(d["name"] for d in sd.query_devices() if d[f"max_{kind}_channels"]) or "none"
        wanted = f"single {kind} device matches '{name}'" if name else f"default {kind} device"
        raise AudioError(f"no {wanted} (devices: {present})") from error
    stream, problem = sd.InputStream if kind == "input" else sd.OutputStream, None
    for rate, channels in product(
        (_USUAL_RATE, int(device["default_samplerate"])), (1, device[f"max_{kind}_channels"])
    ):
        try:
            return stream(rate, round(rate * block_seconds), device["index"], channels, "float32", **options)
        except sd.PortAudioError as error:
            problem = error
    raise AudioError(f"cannot open the {kind} device '{device['name']}': {problem}")
