"""What Helen expects to hear, and which of it fits the sounds of an utterance."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from channels import lexicon
from channels.sound import Samples
from helen.gate.words import key, words
from helen.hearing.phones.alignment import Alignment, Strings
from helen.hearing.phonetics import sounds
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
_HALTING = tuple(f"{verb}, {pause}, {SLOT}." for verb in ("Restart", "Stop", "Start") for pause in ("um", "uh"))
_CLOSINGS = ("", ", please", " now", " for me")
_WE_FOR_RE = re.compile("^we (?=start|run|boot)", re.IGNORECASE)
"""Whisper's commonest slip with a verb."""
SPREAD = 14.0
"""A sentence that fits this much worse than the best is no rival."""
_NAME_CREDIT, _FRAME_CREDIT = 2.0, 1.75
"""For each sound. The phone model charges for every sound that noise hides, which would favour short sentences."""
_STRANGER, _UNUSUAL = -5.0, -4.0
"""The owner names their own units more often than other software, and mostly in the plainest words."""
_FRAME_SPREAD = 18.0
_SHORTLISTED_WAYS = 6
_LONGEST_NAME_WORDS = 4


@dataclass(frozen=True)
class Name:
    text: str
    unit: str | None
    """None for software that is known to exist and is not one of the owner's units."""


@dataclass(frozen=True)
class Frame:
    head: str
    tail: str | None
    """None if it has no place for a name."""

    def around(self, name: str) -> str:
        return self.head if self.tail is None else f"{self.head}{name}{self.tail}"


@dataclass(frozen=True)
class Candidate:
    frame: Frame
    name: Name | None
    way: str
    """How the name was said."""
    fit: float
    frame_fit: float
    """With any sounds at all for the name."""
    listed: bool
    """Otherwise its frame is the transcript's."""
    score: float
    """The fit, with what is known beforehand of the name and the frame."""

    @property
    def sentence(self) -> str:
        return self.frame.around(self.name.text if self.name else "")

    @property
    def as_said(self) -> str:
        return self.frame.around(self.way)


class Expectations:
    def __init__(self, catalogue: Catalogue, examples: Sequence[str]) -> None:
        own = [Name(name, unit.name) for unit in catalogue for name in (unit.name, *unit.aliases)]
        taken = {key(words(name.text)) for name in own}
        others = [Name(text, None) for text in lexicon.software() if key(words(text)) not in taken]
        ways: dict[str, tuple[Name, str]] = {}
        for name in (*own, *others):
            for way in lexicon.ways_to_say(name.text):
                ways.setdefault(sounds(way), (name, way))
        self._sounds, self._ways, self._names = list(ways), list(ways.values()), Strings(list(ways))
        self._own_names = Strings([sound for sound, (name, _) in ways.items() if name.unit])
        self._priors = np.array(
            [_NAME_CREDIT * len(sound) + _STRANGER * (name.unit is None) for sound, (name, _) in ways.items()]
        )

        frames = []
        for sentence in (*examples, *_HALTING, *RIVALS):
            frames += [_frame(sentence, closing) for closing in _CLOSINGS]
            frames += [_frame(sentence.replace(f" {SLOT}", f" the {SLOT}"))]
        self._frames = list(dict.fromkeys(frames))
        self._usual = {_frame(sentence) for sentence in examples}

    def fitting(self, alignment: Alignment, start: Samples, transcript: str) -> Iterator[Candidate]:
        """Best first. The transcript lends frames too, since the grammar has far more than are listed."""
        lent = (frame for text in (transcript, _WE_FOR_RE.sub("re", transcript)) for frame, _ in possible_names(text))
        frames = list(dict.fromkeys([*self._frames, *lent]))
        heads, head_of = _distinct([frame.head for frame in frames])
        tails, tail_of = _distinct([frame.tail or "" for frame in frames])
        opened, closed = alignment.after(start, Strings(heads))[head_of], alignment.closing(tails)[tail_of]
        slotted = np.array([frame.tail is not None for frame in frames])
        listed = np.arange(len(frames)) < len(self._frames)
        frame_fits = np.where(slotted, (np.maximum.accumulate(opened, axis=1) + closed).max(axis=1), opened[:, -1])

        before, after = (
            _FRAME_CREDIT * np.array([len(each) for each in strings])[which]
            for strings, which in ((heads, head_of), (tails, tail_of))
        )
        before += [_UNUSUAL * (frame not in self._usual) for frame in frames]

        def in_any(among: np.ndarray, names: Strings) -> Samples:
            edges = alignment.after((opened + before[:, None])[among].max(axis=0), names)
            fits = (edges + (closed + after[:, None])[among].max(axis=0)).max(axis=1)
            return np.asarray(fits + self._priors[: len(fits)])

        # Every name is tried in all the listed frames at once, and the owner's in the transcript's too. Other
        # software is left out of those, since some short name or other fits any word.
        anyones, owners = in_any(listed & slotted, self._names), in_any(slotted, self._own_names)
        ways = np.union1d(*(np.argsort(-fits)[:_SHORTLISTED_WAYS] for fits in (anyones, owners)))
        # Only the best few are tried, and only in the frames that fit.
        hopeful = frame_fits > frame_fits[listed & slotted].max() - _FRAME_SPREAD
        pairs = [(int(index), int(way)) for index in np.flatnonzero(hopeful & slotted) for way in ways]
        rows = [index for index, _ in pairs]
        named = alignment.after(opened[rows], Strings([self._sounds[way] for _, way in pairs])) + closed[rows]

        found = [
            (fit + self._priors[way], fit, index, *self._ways[way])
            for fit, (index, way) in zip(named.max(axis=1), pairs, strict=True)
        ]
        nameless = [(frame_fits[index], frame_fits[index], int(index), None, "") for index in np.flatnonzero(~slotted)]
        priors = before + after
        for score, fit, index, name, way in sorted([*found, *nameless], key=lambda row: -row[0] - priors[row[2]]):
            fits = float(fit), float(frame_fits[index])
            yield Candidate(frames[index], name, way, *fits, bool(listed[index]), float(score + priors[index]))


def _frame(sentence: str, closing: str = "") -> Frame:
    head, slot, tail = sentence.rstrip(".?!").partition(SLOT)
    return Frame(head, tail + closing) if slot else Frame(head + closing, None)


def _distinct(texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The different strings of sounds, and which of them each text is."""
    strings, which = np.unique([sounds(text) for text in texts], return_inverse=True)
    return strings.tolist(), which


def possible_names(transcript: str) -> Iterator[tuple[Frame, str]]:
    """Each short run of the transcript's words, and the frame that it leaves."""
    text = transcript.rstrip(".?!")
    spans = [word.span() for word in re.finditer(r"\S*[^\s,.?!]", text)]
    for index, (start, _) in enumerate(spans):
        for _, end in spans[index : index + _LONGEST_NAME_WORDS]:
            yield Frame(text[:start], text[end:]), text[start:end]
