"""Spots a model's sentence that claims an action or a state of the lab. It errs towards withholding."""

import re

from helen.gate.cues import LAB
from helen.gate.words import words

# What it may say of itself is a closed list, since the ways to claim a deed are endless.
_HARMLESS_SELF = re.compile(
    r"\bi (think|believe|hope|suppose|like|love|enjoy|prefer|suggest|recommend|apologi[sz]e|would (say|suggest"
    r"|recommend)"
    r"|do not (know|have|understand)|can not|have no|am (not sure|sorry|afraid|glad|happy|an?|just an?|here|fine|well"
    r"|good"
    r"|doing (well|fine|great)))\b"
)
_STATE = (
    r"(up|down|running|online|offline|healthy|fine|ok|good|normal|nominal|operational|stable|working|broken|back|full"
    r"|green"
    r"|safe|secure|clean|hot|cool|idle|active|alive|dead|empty|ready|responding|reachable|complete|successful|well)"
)
_DEEDS = (
    r"(re)?(start|stopp?|boot|delet|remov|wip|eras|fix|updat|upgrad|install|clear|kill|check|verifi|verify|confirm"
    r"|complet"
    r"|execut|schedul|disabl|enabl|sav|restor|deploy|resolv|renew|mut|silenc|appli|chang|back|finish|succeed|fail"
    r"|crash)"
)
_CLAIM = re.compile(
    "|".join(
        (
            r"\b(i|we|we(ve|re|ll)|let (me|us)|helen)\b",
            rf"^(ok |sure |all right |yes |now |just |already )*({_DEEDS}(ed|ing)|running|shutting|turn(ed|ing)|ran"
            r"|sent|on it|will do)\b",
            r"\b(done|successful(ly)?|success|all (set|clear|systems)|taken care of|sorted|as (you )?(requested"
            r"|asked))\b",
            r"\b((has|have|had) (now |just |already )?been|(is|are) (now|being|currently|still)|(was|were|got|is|are)"
            rf" {_DEEDS}ed)\b",
            r"\b(it|they|that|all|everything|things|nothing) (is |are |was |were |looks? |seems? |should be )(all |now"
            rf" |not )?{_STATE}\b",
            r"\b(no (problems|issues|errors|faults)|nothing is wrong|checked \w+ \w*ago|just now|up and running|that"
            r" worked)\b",
            r"\b(is|are|was|were) (not )?(up|down|running|online|offline|healthy|operational|responding|reachable)\b",
            r"\b(right now|currently|at the moment|last night)\b",
        )
    )
)
_DEFINITE = re.compile(
    rf"\b(the|your|our|my|all|every|both|this|that|no|\d+|{_DEEDS}ed|is|are|looks?|seems?|percent)\b"
)


def is_claim(sentence: str) -> bool:
    text = _HARMLESS_SELF.sub("", " ".join(words(sentence)))
    owned = re.search(rf"\byour\b.*\b(is|are|was|were|has|have|looks?|seems?) (\w+ )?({_STATE}|at|\d+)\b", text)
    general = re.match(r"an? ", text) and not re.search(r"\b(your|our|my)\b", text)
    return bool(_CLAIM.search(text) or owned or (LAB.search(text) and _DEFINITE.search(text) and not general))
