"""Small talk with a language model. It is sent the one sentence and nothing else: no tools, names or readings."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing

from channels.phrases import UNVERIFIED, Phrase
from channels.replies import ModelWords, Reply, Standing
from channels.shell import Separator
from channels.text import MAX_SPOKEN_WORDS
from channels.wording import split_at
from helen.config.settings import ConversationSettings
from helen.conversation.claims import is_claim
from helen.conversation.client import ModelError, sentences

log = logging.getLogger(__name__)
_SPOKEN_SENTENCES = 2


async def converse(
    text: str, server: ConversationSettings, names_the_lab: Callable[[str], bool]
) -> AsyncIterator[Reply]:
    separator = Separator()
    room, spoken = MAX_SPOKEN_WORDS - len(UNVERIFIED.split()), 0
    rest, commands, withheld = list[str](), list[str](), False
    try:
        async with aclosing(sentences(text, server)) as stream:
            async for sentence in stream:
                prose, found = separator.take(sentence)
                commands += found
                if not prose:
                    continue
                if is_claim(prose) or names_the_lab(prose):
                    withheld = True
                elif rest or spoken == _SPOKEN_SENTENCES or (spoken and len(prose.split()) > room):
                    rest.append(prose)
                else:
                    said, unsaid = split_at(prose, room)
                    rest += filter(None, [unsaid])
                    yield ModelWords(said, opens=not spoken)
                    room, spoken = room - len(said.split()), spoken + 1
    except ModelError as error:
        log.warning("conversation failed: %s", error)
        yield Standing(Phrase.MODEL_FAILED)
        return
    if spoken or commands:
        if rest or commands:
            yield ModelWords(
                "" if spoken else "Its suggestion is on screen.", not spoken, tuple(commands), " ".join(rest)
            )
    else:
        yield Standing(Phrase.WITHHELD if withheld else Phrase.MODEL_FAILED)
