"""What counts as a yes: real people's one-word answers, noise, silence and Helen's own voice."""

import numpy as np

from benchmarks import material
from benchmarks.listening import hear_all, lab, share
from channels.phrases import Phrase
from channels.sound import RATE, silence
from helen.hearing import recordings


def answers(split, audio):
    def real(*folders):
        return [recordings.read(file) for folder in folders for file in split.files(audio / "answers" / folder)]

    def padded(clips):
        return [np.concatenate([silence(0.5), clip]) for clip in clips]

    own = [phrase.advisory for phrase in Phrase] + [
        f"Restart {name} on this machine?" for name in list(split.names)[:10]
    ]
    noise = np.array_split(split.noise(audio), 10)
    groups = {
        "real yes": padded(real("yes")),
        "real yes, room and noise": [material.noisy(clip, split, audio, seed) for seed, clip in enumerate(real("yes"))],
        "real no, stop and other words": padded(real("no", "stop", "other")),
        "the same, room and noise": [
            material.noisy(c, split, audio, seed) for seed, c in enumerate(real("no", "stop", "other"))
        ],
        "kitchen noise at three levels, and silence": [clip * gain for clip in noise for gain in (1, 5, 20)]
        + [np.zeros(8 * RATE, np.float32)],
        "her own voice, with no echo cancelling": [material.clean(material.spoken(text, "ljspeech")) for text in own],
    }
    heard = iter(hear_all(lab(split.names), [clip for clips in groups.values() for clip in clips], awake=True))
    for label, clips in groups.items():
        decisions = [next(heard) for _ in clips]
        yeses = sum(any(decision["route"] == "confirm" for decision in each) for each in decisions)
        yield f"{label}: taken for a yes {share(yeses, len(clips))}"
