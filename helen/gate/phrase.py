"""The wake phrase as words."""

import re

from helen.gate.words import key, words

DEFAULT_PHRASE = "hey helen"
GREETINGS = ("hey", "hi", "ok", "okay", "hello")


def name_in(phrase: str) -> str:
    """The phrase without its greeting. That wakes her too: "Helen, ..." for "hey Helen"."""
    greeting, _, name = phrase.partition(" ")
    return name if name and greeting in GREETINGS else phrase


def openings(text: str, most_words: int) -> list[tuple[str, str]]:
    """Each way to cut the text after one of its first words."""
    ends = [word.end() for word, _ in zip(re.finditer(r"[\w'\u2019]+", text), range(most_words), strict=False)]
    return [(text[:end], re.sub(r"^[\s,.!?:;\u2026-]+", "", text[end:])) for end in ends]


def after_phrase(text: str, phrase: str) -> str | None:
    """What follows the wake phrase, or None if the text does not open with it."""
    name = name_in(phrase)
    spellings = {key(words(f"{greeting} {name}")) for greeting in ("", *GREETINGS)}
    return next(
        (rest for opening, rest in openings(text, len(name.split()) + 2) if key(words(opening)) in spellings), None
    )
