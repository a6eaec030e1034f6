"""Finds names that would be heard as one another."""

import re

from rapidfuzz import fuzz, process

from channels import lexicon
from helen.hearing.phonetics import sounds
from units.catalogue import Catalogue

_ALIKE = 80
_MOST_PAIRS = 20


def sound_alikes(catalogue: Catalogue) -> list[tuple[str, str]]:
    """The likest first."""
    names = [(name, unit.name) for unit in catalogue for name in (unit.name, *unit.aliases)]
    heard = [sounds(lexicon.respell(name)) for name, _ in names]
    pairs = []
    for index, (name, owner) in enumerate(names):
        for _, _, at in process.extract(heard[index], heard[:index], scorer=fuzz.ratio, score_cutoff=_ALIKE):
            other, its_owner = names[at]
            if owner != its_owner and (likeness := _likeness(other, name)) >= _ALIKE:
                pairs.append((-likeness, other, name))
    return [(first, second) for _, first, second in sorted(pairs)[:_MOST_PAIRS]]


def _likeness(first: str, second: str) -> float:
    """Of the words that tell them apart, since "photo backup" and "music backup" are in no danger."""
    one, other = (re.findall(r"[^\W_]+", lexicon.respell(name).casefold()) for name in (first, second))
    own = [" ".join(word for word in these if word not in those) for these, those in ((one, other), (other, one))]
    return fuzz.ratio(*(sounds(text) for text in own)) if any(own) else 100
