"""How alike two pieces of text sound."""

from functools import lru_cache

from channels.phonemes import phonemes

# One letter for each sound that a listener tells apart, as FROM=TO. Stress, length and word breaks are dropped.
_MERGED = "tʃ=C dʒ=J eɪ=e aɪ=Y oʊ=o aʊ=W ɔɪ=oi ɜːɹ=ər ɚɹ=ər ɚ=ər ɜ=ər ɹ=r ɾ=t ʔ=t ɐ=ə ʌ=ə ᵻ=ɪ ɔ=o ɑ=a ɡ=g"
_PAIRS = [pair.split("=") for pair in _MERGED.split()]
VOWELS, CONSONANTS = "aeiouæəɛɪʊYW", "bdfghjklmnprstvwzðŋʃʒθCJ"
_DROPPED = str.maketrans("", "", "ˈˌː ,.!?;:-ʲ\u0303\u0329")


@lru_cache(maxsize=4096)
def sounds(text: str) -> str:
    result = phonemes(text)
    for pair, letter in _PAIRS:
        result = result.replace(pair, letter)
    return result.translate(_DROPPED)
