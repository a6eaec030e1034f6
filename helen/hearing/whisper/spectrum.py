"""What Whisper's encoder is shown of an utterance."""

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from channels.sound import RATE, Samples, silence

_FRAMES_A_SECOND = 100
_END_SECONDS = 0.2
_WINDOW_SECONDS, _QUIET_AFTER_SECONDS = 8.0, 3.0
"""Whisper pads to 30 s, and the padding is most of its cost. Much under this, it repeats itself unless adapted."""


def spectrum(features: FeatureExtractor, speech: Samples, adapted: bool) -> Samples:
    level = 0.5 / max(float(np.abs(speech).max(initial=0)), 1e-3)
    mel = features(np.concatenate([speech * level, silence(0.05)]))
    seconds = len(speech) / RATE
    window = seconds + _END_SECONDS if adapted else max(_WINDOW_SECONDS, seconds + _QUIET_AFTER_SECONDS)
    frames = int(window * _FRAMES_A_SECOND) // 2 * 2
    # Silence has the floor's value in every band, so its spectrum need not be computed.
    return np.pad(mel, ((0, 0), (0, frames - mel.shape[1])), constant_values=mel.min()).astype(np.float32)
