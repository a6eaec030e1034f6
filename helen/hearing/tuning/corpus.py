"""What is learnt from: people reading aloud, and synthetic voices."""

import random
import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

from channels import lexicon
from channels.sound import RATE, Samples, silence
from helen.gate.words import key, words
from helen.handlers import TABLE
from helen.hearing import recordings
from helen.hearing.expectations import RIVALS
from helen.hearing.phones.model import indices
from helen.hearing.phonetics import sounds
from helen.hearing.training import speakers
from helen.hearing.training.recipe import english_words
from helen.hearing.tuning.fit import Example
from helen.hearing.whisper.model import Whisper
from helen.hearing.whisper.search import greedy

Clip = tuple[Samples, str]
_PIPER_VOICES = ("ljspeech", "john")
_FRAMES = (*(example for row in TABLE for example in row.examples), *RIVALS)
_STRETCH = 7 * RATE
_VERBS = ("restart", "stop", "start", "restart", "stop", "start", "check", "bounce", "run", "reboot", "reset", "is")
_LEADS = ("", "", "", "", "", "please", "can you", "don't", "do not", "never", "did you", "should I", "we")
_ANSWERS = ("yes", "no", "yeah", "sure", "okay", "up", "running", "down", "please", "now")


def examples(files: Sequence[Path], whisper: Whisper, sentences: int) -> Iterator[Example]:
    def example(audio: Samples, text: str, taught: Container[int] | None = None) -> Example:
        opening, tokens = whisper.opening(""), (*whisper.tokens(f" {text}"), whisper.end)
        marks = [False] * len(opening) + [taught is None or token in taught for token in tokens]
        return Example(audio, indices(sounds(text)), opening + tokens, marks)

    for clip in read_aloud(files, whisper):
        yield from [example(*clip)] * 2
    accented = [speakers.piper(f"en_US-{name}-medium", (0.75, 1.3), accented=True) for name in _PIPER_VOICES]
    plain, chance, everyday = speakers.for_training(), random.Random(1), everyday_tokens(whisper)
    varied = [*accented * 2, *plain[-3:]]  # espeak-ng, and flite's two
    for clip in chain(
        synthesised(sentences // 4, plain, (), chance),
        synthesised(sentences // 4, varied, _FRAMES, chance),
        synthesised(sentences // 2, varied, _FRAMES, chance, short=True),
    ):
        yield example(*clip, everyday)


def everyday_tokens(whisper: Whisper) -> set[int]:
    """Of a synthetic sentence the decoder is taught only these. Random words would cost it its sense of English."""
    said = {word for text in (*_FRAMES, *_VERBS, *_LEADS, *_ANSWERS, "hey Helen") for word in text.split()}
    spellings = (spelling for word in said if "{" not in word for spelling in (word, word.lower(), word.capitalize()))
    return {whisper.end, *(token for spelling in spellings for token in whisper.tokens(f" {spelling}"))}


def read_aloud(files: Sequence[Path], whisper: Whisper) -> Iterator[Clip]:
    """Recordings cut at their pauses, with Whisper's own transcript wherever it is sure of one."""
    for file in files:
        audio, cuts = recordings.read(file), [0]
        while cuts[-1] + _STRETCH < len(audio):
            late = audio[cuts[-1] + _STRETCH // 2 : cuts[-1] + _STRETCH]
            energy = np.convolve(np.square(late).reshape(-1, 160).sum(axis=1), np.ones(12), "valid")
            cuts.append(cuts[-1] + _STRETCH // 2 + (int(energy.argmin()) + 6) * 160)
        for start, end in pairwise(cuts):
            tree = whisper.listen(audio[start:end])
            path = greedy(tree, tree.begin())
            if path.ended and path.tokens and np.mean(path.scores) > -0.4:
                yield audio[start:end], whisper.text(path.tokens)


def synthesised(
    count: int, voices: Sequence[speakers.Speaker], frames: Sequence[str], chance: random.Random, short: bool = False
) -> Iterator[Clip]:
    """Rare and made-up words, so that only the sound can tell what they are, among the words of orders."""
    software = {key(words(way)) for name in lexicon.software() for way in lexicon.ways_to_say(name)}
    vocabulary = [word for word in english_words() if word not in software]
    by_sound = {word: sounds(word) for word in vocabulary}
    nearly_helen = [word for _, _, word in process.extract(sounds("helen"), by_sound, scorer=fuzz.ratio, limit=60)]

    def word() -> str:
        first, second = chance.sample(vocabulary, 2)
        if chance.random() < 0.1:
            return " ".join(chance.sample("BCDEFGHJKLMNPQRSTUVWXZ2348", chance.randint(1, 3)))
        return first if chance.random() < 0.65 else first[:4] + second[-4:-1] + chance.choice(["a", "o", "er", "y", ""])

    def sentence() -> str:
        name = "helen" if chance.random() < 0.3 else nearly_helen[int(len(nearly_helen) * chance.random() ** 3)]
        parts = [f"{chance.choice(['hey', 'hey', ''])} {name},"] * (chance.random() < 0.5)
        if short and chance.random() < 0.4:
            alone = chance.choice([*parts * 6, *[chance.choice(_ANSWERS)] * 2, chance.choice(vocabulary[:1500])])
            return alone.rstrip(",") + "."
        if frames and chance.random() < 0.5:
            return " ".join([*parts, re.sub(r"{\w+}", lambda _: word(), chance.choice(frames))])
        parts += [chance.choice(_LEADS), chance.choice(_VERBS)] * (chance.random() < 0.6)
        parts += [word() + chance.choice(["", "", "", ","]) for _ in range(chance.randint(1, 2 if short else 5))]
        parts += [chance.choice(_ANSWERS)] * (chance.random() < 0.3)
        return " ".join(" ".join(parts).split()).rstrip(",") + chance.choice("..?")

    for _ in range(count):
        voice, texts = chance.choice(voices), [sentence()]
        audio = voice(texts[0], chance)
        while not short and len(audio) < 3 * RATE and chance.random() < 0.85:
            texts.append(sentence())
            audio = np.concatenate([audio, silence(chance.uniform(0.1, 0.3)), voice(texts[-1], chance)])
        yield audio, as_whisper_writes(" ".join(texts))


def as_whisper_writes(text: str) -> str:
    text = re.sub(r", [A-Z](?=[a-z])", lambda start: start[0].lower(), text.strip())
    return re.sub(r"(^|[.?] )[a-z]|\bh(?=elen\b)", lambda start: start[0].upper(), text)
