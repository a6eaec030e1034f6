"""Keeps a wording within the spoken limit."""

from channels.text import MAX_SPOKEN_WORDS


def fit(*wordings: str) -> str:
    """The first that is short enough. The last always is."""
    return next((text for text in wordings if len(text.split()) <= MAX_SPOKEN_WORDS), wordings[-1])
