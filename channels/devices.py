"""Finds sound devices by name. Their numbers change whenever something is plugged in."""

from types import ModuleType
from typing import Any, Literal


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
    """A stream of floats at the device's own rate, since many refuse any other. Mono, where the device can be."""
    sd = portaudio()
    try:
        device = sd.query_devices(name, kind)
    except (ValueError, sd.PortAudioError) as error:
        present = ", ".join(d["name"] for d in sd.query_devices() if d[f"max_{kind}_channels"]) or "none"
        wanted = f"single {kind} device matches '{name}'" if name else f"default {kind} device"
        raise AudioError(f"no {wanted} (devices: {present})") from error
    rate, stream = int(device["default_samplerate"]), sd.InputStream if kind == "input" else sd.OutputStream
    problem = None
    for channels in (1, device[f"max_{kind}_channels"]):
        try:
            return stream(rate, round(rate * block_seconds), device["index"], channels, "float32", **options)
        except sd.PortAudioError as error:
            problem = error
    raise AudioError(f"cannot open the {kind} device '{device['name']}': {problem}")


def rescan() -> None:
    """PortAudio lists devices only when it starts. Every stream must be closed first."""
    sd = portaudio()
    sd._terminate()
    sd._initialize()
