"""Wake recall and false wakes, through both stages: the wake model, then the transcript."""

import hashlib
import subprocess
import time
from pathlib import Path

import numpy as np

from benchmarks import material
from benchmarks.listening import hear_all, lab, share
from channels.sound import RATE, resample
from helen.hearing import recordings, training
from tests.lab.daemon import HELEN

_CALLS = (
    "Hey Helen.",
    "Hey Helen, what time is it?",
    "Helen, is anything broken?",
    "Helen, how much disk space is left?",
)
_NEAR_MISSES = (
    *(
        f"{opening}{rest}"
        for opening in ("Hey Ellen", "Hello", "Melon", "Hey Alan", "Hey Kevin")
        for rest in (".", ", what time is it?")
    ),
    *("I told Helen to restart it.", "Ask Helen what time it is.", "Hey Ellen, restart Jenkins."),
)


def _model(word):
    """Trained as a user would, with no recordings, and again whenever the recipe changes."""
    recipe = hashlib.sha1(b"".join(file.read_bytes() for file in sorted(Path(training.__file__).parent.glob("*.py"))))
    file = material.WORK / f"{word}-{recipe.hexdigest()[:8]}.onnx"
    if not file.exists():
        material.WORK.mkdir(exist_ok=True)
        began = time.monotonic()
        subprocess.run([HELEN, "wake", "train", word, "--out", file], check=True, capture_output=True)
        print(f"{word}: trained in {time.monotonic() - began:.0f} s")
    return file


def _false_wakes(configuration, split, audio):
    talk = [recordings.read(file) for file in split.files(audio / "speech")]
    wakes = [decision["heard"] for decisions in hear_all(configuration, talk) for decision in decisions]
    return f"false wakes {len(wakes)} in {sum(map(len, talk)) / RATE / 3600:.1f} h {wakes}"


def wake(split, audio):
    for word in ("computer", "jarvis", "amelia"):
        configuration = lab(split.names, wake={"phrase": word, "model": _model(word)})
        said = [recordings.read(file) for file in split.files(audio / "wake" / word)]
        noisy = [material.noisy(clip, split, audio, seed, reverberant=False) for seed, clip in enumerate(said)]
        woke = list(map(bool, hear_all(configuration, [*map(material.clean, said), *noisy])))
        recall = "clean {}, kitchen noise {}".format(
            *(share(sum(half), len(said)) for half in np.split(np.array(woke), 2))
        )
        yield f"{word}, real people: {recall}; {_false_wakes(configuration, split, audio)}"


def hey_helen(split, audio):
    def variations(texts, speeds):
        clips = [(text, material.spoken(text, voice)) for text in texts for voice in split.voices]
        return [(text, resample(clip, RATE * speed)) for text, clip in clips for speed in speeds]

    configuration = lab(split.names)
    for label, rows in (
        ("calls", variations(_CALLS, np.linspace(0.88, 1.12, 7))),
        ("near misses", variations(_NEAR_MISSES, (0.92, 1, 1.08))),
    ):
        clean = [material.clean(clip) for _, clip in rows]
        noisy = [material.noisy(clip, split, audio, seed) for seed, (_, clip) in enumerate(rows)]
        for condition, clips in (("clean", clean), ("room and noise", noisy)):
            woke = [
                text for (text, _), decisions in zip(rows, hear_all(configuration, clips), strict=True) if decisions
            ]
            which = sorted(set(woke)) if label == "near misses" else ""
            yield f"synthetic {label}, {condition}: woke {share(len(woke), len(rows))} {which}"
    yield _false_wakes(configuration, split, audio)
