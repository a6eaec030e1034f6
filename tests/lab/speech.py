"""Synthetic speech to say to Helen, and a stock Whisper to check what she says."""

from functools import cache

import numpy as np
from faster_whisper import WhisperModel
from piper import SynthesisConfig
from rapidfuzz import fuzz

from channels.sound import resample, silence, trim
from channels.voice import Voice
from helen import models
from helen.hearing.phonetics import sounds

STEADY = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.15)


@cache
def _voice():
    return Voice(models.voice("en_US-john-medium"))


@cache
def _whisper():
    return WhisperModel(str(models.whisper(models.DEFAULT_WHISPER)), compute_type="int8")


@cache
def _words(text):
    return 0.5 * trim(resample(_voice().say(text, STEADY), _voice().rate), 0.01)


def speech(*parts):
    """Text is spoken, and a number is a pause of that many seconds."""
    return np.concatenate([silence(0.3), *(_words(part) if isinstance(part, str) else silence(part) for part in parts)])


def transcribe(samples):
    return " ".join(segment.text.strip() for segment in _whisper().transcribe(samples, temperature=0)[0]).lower()


def says(transcript, *phrases):
    """By sound, since Piper varies from run to run and Whisper then writes "like" for "light"."""
    return all(fuzz.partial_ratio(sounds(phrase), sounds(transcript)) >= 80 for phrase in phrases)
