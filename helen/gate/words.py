"""Reduces names and sentences alike to plain words. Case, accents and punctuation carry no meaning."""

import re
import unicodedata
from collections.abc import Iterable

Words = tuple[str, ...]

_SHORTENED = """cant=can not, cannot=can not, wont=will not, aint=is not, lets=let us, im=i am, ive=i have, id=i would,
    ill=i will, youre=you are, youve=you have, whatd=what did, whatve=what have, howd=how did, whyd=why did,
    gonna=going to, wanna=want to, okay=ok, alright=all right, nevermind=never mind, pls=please, plz=please,
    shutdown=shut down, poweroff=power off, disc=disk, discs=disks, u=you"""
_EXPANDED = {
    **{f"{verb}nt": f"{verb} not" for verb in ("do", "does", "did", "is", "are", "was", "were", "has", "have")},
    **{f"{verb}nt": f"{verb} not" for verb in ("should", "would", "could", "must", "need")},
    **{f"{word}s": f"{word} is" for word in ("what", "how", "that", "it", "where", "who", "there", "when", "why")},
    **{f"{word}s": f"{word} is" for word in ("everything", "anything", "something", "nothing", "nobody")},
    **dict(pair.strip().split("=") for pair in _SHORTENED.split(",")),
}
_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_DIGITS = {word: str(number) for number, word in enumerate(f"{_UNITS} {_TEENS}".split())} | {
    word: f"{number}0" for number, word in enumerate(_TENS.split(), 2)
}


def words(text: str) -> Words:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    plain = re.sub("\\bwe['\u2019]ll\\b", "we will", plain)  # the one contraction that spells a filler
    # Apostrophes and invisible characters go without leaving a gap, so that neither can break up a "don't".
    plain = re.sub("['`\u2018\u2019\u02bc\u00ad\u200b-\u200f\u2060\ufeff]", "", plain).replace("&", " and ")
    spaced = " ".join(re.findall(r"[^\W_]+", plain))
    spaced = re.sub(r"\b(re) (?=start|run|boot|load)|(n) (?=t\b)", r"\1\2", spaced)
    return tuple(part for word in spaced.split() for part in _EXPANDED.get(word, word).split())


def key(name: Iterable[str]) -> str:
    """Equal for every spelling of a name: pi-hole and pihole, k3s and K three S."""
    result, after_tens = "", False
    for word in name:
        digits = _DIGITS.get(word)
        result = result[:-1] + digits if after_tens and digits and len(digits) == 1 else result + (digits or word)
        after_tens = digits is not None and int(digits) >= 20
    return result


def spoken_key(name: str) -> str:
    return key(words(name))
