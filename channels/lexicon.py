"""How the names of self-hosted software are said."""

import re
from functools import cache
from importlib.resources import files


@cache
def _entries() -> dict[str, tuple[str, ...]]:
    lines = files("channels").joinpath("lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.partition("=") for line in lines if line and not line.startswith("#"))
    return {name.strip(): tuple(way.strip() for way in ways.split("|") if way) for name, _, ways in rows}


@cache
def _by_letters() -> dict[str, tuple[str, ...]]:
    return {_letters(name): ways for name, ways in _entries().items()}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def software() -> list[str]:
    return list(_entries())


def respell(text: str) -> str:
    """The text with each name that it knows spelt as it is usually said."""
    return re.sub(r"[^\W_]+(-[^\W_]+)*", lambda word: _usual(word[0]), text)


def _usual(word: str) -> str:
    if ways := _by_letters().get(_letters(word)):
        return ways[0]
    return " ".join(map(_usual, word.split("-"))) if "-" in word else word


def ways_to_say(name: str) -> list[str]:
    """The usual way first, and always the name as it is written, since some people read it so."""
    return list(dict.fromkeys([*_by_letters().get(_letters(name), ()), respell(name), name]))
