"""`helen wake train`."""

import json
import os
from argparse import Namespace

from helen.errors import HelenError
from helen.gate.words import words
from helen.hearing import recordings
from helen.hearing.training import recipe

_MOST_WORDS = 4


def train(arguments: Namespace) -> None:
    phrase, out = " ".join(words(arguments.phrase)), arguments.out
    if not 0 < len(phrase.split()) <= _MOST_WORDS or not phrase.isascii():
        raise HelenError(f"The phrase must be one to {_MOST_WORDS} English words, such as 'hey jarvis'.")
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise HelenError(f"Cannot write {out}. Name a file in a folder that exists.")
    own, room = (recordings.within(folder) if folder else [] for folder in (arguments.recordings, arguments.room))
    out.write_bytes(recipe.train(phrase, own, room))
    print(
        f"Wrote {out}. To use it, add this to the configuration:\n\nwake:\n  phrase: {phrase}\n  model:"
        f" {json.dumps(str(out.absolute()))}"
    )
