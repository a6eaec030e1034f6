"""Finds the catalogue's names in a sentence. A near miss is only ever a suggestion."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process

from channels import lexicon
from helen.gate.cues import NOT_IN_NAMES
from helen.gate.words import Words, key, words
from units.catalogue import HERE, Catalogue, Host, Unit

T = TypeVar("T")
_LONGEST_SPELLING_WORDS = 10
_NEAR = 75


class Index(Generic[T]):
    def __init__(self, entries: dict[str, T]) -> None:
        self.entries = entries
        self._beginnings = {name[:end] for name in entries for end in range(len(name) + 1)}

    def at(self, sentence: Words, start: int, suffix: str = "") -> Iterator[tuple[int, T]]:
        """Each name that begins at `start`, and where it ends."""
        for end in range(start + 1, min(start + _LONGEST_SPELLING_WORDS, len(sentence)) + 1):
            spelt = key(sentence[start:end])
            if spelt.endswith(suffix) and spelt.removesuffix(suffix) in self.entries:
                yield end, self.entries[spelt.removesuffix(suffix)]
            # "twenty" may yet become 21.
            if spelt.removesuffix("0") not in self._beginnings:
                return

    def within(self, sentence: Words, plural: bool = False) -> list[tuple[int, int, T]]:
        """With `plural`, a name may end in an s that has lost its apostrophe."""
        places = product(range(len(sentence)), ("", "s") if plural else ("",))
        return [(start, end, found) for start, suffix in places for end, found in self.at(sentence, start, suffix)]


class Names:
    def __init__(self, catalogue: Catalogue) -> None:
        called = [(words(name), unit) for unit in catalogue for name in (unit.name, *unit.aliases)]
        self.units = Index({key(name): unit for name, unit in called})
        here = {key(words(name)): HERE for name in ("this host", "this server", "this box", "localhost")}
        self.hosts: Index[Host] = Index(here | {key(words(host.name)): host for host in catalogue.hosts})

        self._parts: dict[str, dict[Unit, None]] = defaultdict(dict)
        for name, unit in called:
            for start in range(len(name)):
                for end in range(start + 1, len(name) + 1):
                    if not NOT_IN_NAMES.issuperset(name[start:end]):
                        self._parts[key(name[start:end])][unit] = None
        for name, unit in called:
            self._parts[key(reversed(name))][unit] = None
        self._sounding = self.units.entries | {
            key(words(said)): unit for unit in catalogue for said in lexicon.ways_to_say(unit.name)
        }
        self._spellings = list(self._sounding)

    def any_within(self, sentence: Words) -> bool:
        return bool(self.units.within(sentence, plural=True) or self.hosts.within(sentence, plural=True))

    def containing(self, name: Words) -> tuple[Unit, ...]:
        """Units whose name has these words in it: "display" for "light display"."""
        return tuple(self._parts.get(key(name), ()))

    def near(self, name: Words) -> tuple[Unit, ...]:
        if partly := self.containing(name):
            return partly
        scored = process.extract(key(name), self._spellings, scorer=fuzz.ratio, score_cutoff=_NEAR, limit=4)
        close = [self._sounding[spelling] for spelling, score, _ in scored if score >= scored[0][1] - 5]
        return tuple(dict.fromkeys(close or (unit for _, _, unit in self.units.within(name))))
