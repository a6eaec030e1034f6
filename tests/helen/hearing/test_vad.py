import numpy as np

from channels.sound import RATE
from helen.hearing.vad import FRAME, Vad
from tests.lab.speech import speech


def probabilities(vad, sound):
    blocks = sound[: len(sound) // (8 * FRAME) * 8 * FRAME].astype(np.float32).reshape(-1, 8, FRAME)
    return np.concatenate([vad(block) for block in blocks])


def test_a_hum_that_starts_is_soon_passed_over_and_a_voice_above_it_is_not():
    vad, hum = Vad(), np.random.default_rng(0).normal(0, 0.002, 8 * RATE)
    probabilities(vad, np.concatenate([np.zeros(3 * RATE), hum]))
    assert not probabilities(vad, hum).any()
    voice = speech("Hey Helen, what time is it?")
    assert probabilities(vad, 0.02 * voice / voice.max() + hum[: len(voice)]).max() > 0.9
