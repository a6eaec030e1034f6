"""Streams an answer from an OpenAI-compatible server, a sentence at a time."""

import asyncio
import json
import re
import ssl
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import cache

import httpx

from helen.config.settings import ConversationSettings

PROMPT = (
    "You make small talk for a voice assistant. Answer in one or two short, plain sentences. "
    "You cannot see or change anything, and you know nothing about the user's machines."
)
MAX_ANSWER_CHARACTERS = 4000
_MAX_STREAM_BYTES = 1 << 20
_SENTENCE_END = re.compile(r"\n|(?<=[^\d\s][.!?]) +|(?<=\S\d[.!?]) +|(?<= \d[.!?]) +")
_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)
_certificates = cache(ssl.create_default_context)


class ModelError(Exception):
    pass


async def sentences(text: str, server: ConversationSettings) -> AsyncGenerator[str]:
    pending, total = "", 0
    async with aclosing(_pieces(text, server)) as pieces:
        async for piece in pieces:
            pending = _THINKING.sub("", pending + piece)
            while "<think>" not in pending and (end := _next_end(pending)):
                sentence, pending = pending[: end.start()], pending[end.end() :]
                total += len(sentence)
                yield sentence
            if total + len(pending) > MAX_ANSWER_CHARACTERS:
                return
    yield pending.partition("<think>")[0]


def _next_end(text: str) -> re.Match[str] | None:
    """A full stop inside backticks ends nothing."""
    return next(
        (end for end in _SENTENCE_END.finditer(text) if end[0] == "\n" or text.count("`", 0, end.start()) % 2 == 0),
        None,
    )


async def _pieces(text: str, server: ConversationSettings) -> AsyncGenerator[str]:
    messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": text}]
    body = {"model": server.model, "messages": messages, "stream": True, "max_tokens": 300}
    deadline = asyncio.get_running_loop().time() + server.timeout
    try:
        headers = {"Authorization": f"Bearer {server.key_file.read_text().strip()}"} if server.key_file else {}
        async with httpx.AsyncClient(verify=_certificates(), timeout=None, trust_env=False) as client:
            request = client.build_request(
                "POST", f"{server.url.rstrip('/')}/chat/completions", json=body, headers=headers
            )
            async with asyncio.timeout_at(deadline):
                response = await client.send(request, stream=True)
            if response.status_code != 200:
                raise ModelError(f"the server answered with HTTP status {response.status_code}")
            chunks, unread = response.aiter_text(), ""
            while response.num_bytes_downloaded < _MAX_STREAM_BYTES:
                async with asyncio.timeout_at(deadline):
                    chunk = await anext(chunks, None)
                if chunk is None:
                    break
                *lines, unread = (unread + chunk).split("\n")
                for data in (line[5:].strip() for line in lines if line.startswith("data:")):
                    if data == "[DONE]":
                        return
                    for choice in json.loads(data)["choices"]:
                        yield "" + (choice["delta"].get("content") or "")
                        if choice.get("finish_reason"):
                            return
            raise ModelError("the answer was cut off, or was not a stream")
    except TimeoutError:
        raise ModelError(f"no whole answer within {server.timeout:g} s") from None
    except (httpx.HTTPError, OSError) as error:
        # The error's own text can quote the key.
        raise ModelError(f"the server or the key file could not be reached ({type(error).__name__})") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ModelError("the answer was not in OpenAI's format") from error
