"""What Helen expects to hear, as tries of Whisper's tokens and as sounds."""

from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from channels import lexicon
from helen.gate.words import key, words
from helen.hearing.phonetics import sounds
from helen.hearing.whisper.model import Whisper
from helen.hearing.whisper.search import Trie
from units.catalogue import Catalogue

SLOT = "{unit}"
# Sentences that sound like orders. They compete with the orders, so that none of them is bent into one.
RIVALS = (
    *("Stop.", "No.", "Never mind.", "Cancel."),
    *(
        f"{opening} {verb} {SLOT}."
        for opening in ("Don't", "Do not", "Never", "Please don't")
        for verb in ("restart", "stop", "start")
    ),
    *(f"{opening} {verb} {SLOT}?" for opening in ("Should I", "Did you") for verb in ("restart", "stop", "start")),
    *(f"{verb} {SLOT}." for verb in ("Delete", "Update", "Reset", "Remove", "I restarted", "I stopped", "Back up")),
    *(
        f"{verb} {SLOT} {when}."
        for verb in ("Restart", "Stop")
        for when in ("later", "tomorrow", "tonight", "at midnight")
    ),
)
_MOST_PROMPT_CHARACTERS = 560
"""Whisper has 448 positions for the prompt and the answer together."""
_HALTING = tuple(f"{verb}{pause} {SLOT}." for verb in ("Restart", "Stop", "Start") for pause in (",", ", um,", ", uh,"))
_CLOSINGS = ("", " please", ", please", " now", " for me")


@dataclass(frozen=True)
class Name:
    text: str
    unit: str | None
    """None for software that is known to exist and is not one of the owner's units."""


class Expectations:
    def __init__(self, whisper: Whisper, catalogue: Catalogue, examples: Iterable[str]) -> None:
        self._whisper = whisper
        self.own = [Name(name, unit.name) for unit in catalogue for name in (unit.name, *unit.aliases)]
        self._by_sound = {sounds(way): name for name in self.own for way in lexicon.ways_to_say(name.text)}
        self._own_sounds = list(self._by_sound)
        taken = {key(words(name.text)) for name in self.own}
        others = [Name(text, None) for text in lexicon.software() if key(words(text)) not in taken]
        for name in others:
            for way in lexicon.ways_to_say(name.text):
                self._by_sound.setdefault(sounds(way), name)
        self._sounds = list(self._by_sound)

        self.names: Trie[Name] = Trie()
        for name in (*others, *self.own):
            for way in lexicon.ways_to_say(name.text):
                for spelling in {way, way[:1].upper() + way[1:]}:
                    for article in ("", " the") if name.unit else ("",):
                        self.names.add(whisper.tokens(f"{article} {spelling}")).value = name
        self.frames = self.frames_of([*examples, *_HALTING, *RIVALS])

    def frames_of(self, sentences: Iterable[str]) -> Trie[str]:
        """Whisper's case and punctuation are its own choice, so each sentence is there in every likely form."""
        root: Trie[str] = Trie()
        tokens = self._whisper.tokens
        for sentence in sentences:
            head, slot, tail = sentence.rstrip(".?!").partition(SLOT)
            endings = {tokens(f"{tail}{closing}{mark}") for closing in _CLOSINGS for mark in ("", ".", "?")}
            for opening in {head[:1].upper() + head[1:], head[:1].lower() + head[1:]}:
                node = root.add(tokens(f" {opening.strip()}") if opening else ())
                if slot:
                    node.slot = node.slot or Trie()
                    node = node.slot
                for ending in endings:
                    node.add((*ending, self._whisper.end)).value = sentence
        return root

    def sounding_like(self, heard: str) -> dict[Name, float]:
        """The nearest names, the owner's or not, nearest first, each with its likeness out of 100."""
        nearest: dict[Name, float] = {}
        for sound, likeness, _ in process.extract(sounds(heard), self._sounds, scorer=fuzz.ratio, limit=8):
            nearest.setdefault(self._by_sound[sound], likeness)
        return nearest

    def prompt(self, heard: str, rivals: Iterable[Name], most: int) -> str:
        """The owner's names, or as many as sound most like something in `heard`, and then the rivals."""
        own = self.own
        if len(own) > most:
            ranked = process.extract(sounds(heard), self._own_sounds, scorer=fuzz.partial_ratio, limit=None)
            own = [*dict.fromkeys(self._by_sound[sound] for sound, _, _ in ranked)][:most][::-1]
        names = dict.fromkeys(name.text[:1].upper() + name.text[1:] for name in (*rivals, *own))
        return f"{', '.join(names)}."[-_MOST_PROMPT_CHARACTERS:]
