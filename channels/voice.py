"""Piper, fed with phonemes so that no text can be read as its markup."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from channels.phonemes import phonemes
from channels.sound import Samples


class Voice:
    def __init__(self, model: Path, threads: int = 2) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # The arena keeps the longest sentence's memory for good, and spinning threads starve Whisper.
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._piper = PiperVoice(
            onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"]),
            PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes())),
        )
        self.rate = self._piper.config.sample_rate
        self.identity = f"{model.name} {model.stat().st_size} {model.stat().st_mtime_ns}"

    def say(self, text: str, style: SynthesisConfig | None = None, accent: str | None = None) -> Samples:
        sounds = phonemes(text, accent or self._piper.config.espeak_voice)
        audio = np.asarray(self._piper.phoneme_ids_to_audio(self._piper.phonemes_to_ids(list(sounds)), style))
        return np.asarray(audio * 0.9 / max(np.abs(audio).max(), 0.05), np.float32)
