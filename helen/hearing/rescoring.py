"""Ranks the sentences that fit an utterance's sounds, with Whisper as a second witness."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np

from helen.gate.decision import Decision
from helen.gate.words import key, words
from helen.hearing.expectations import SPREAD, Candidate, possible_names
from helen.hearing.judgement import Match, accounts_for, orders
from helen.hearing.summons import NOISY_DECIBELS, Opening
from helen.hearing.whisper.model import Tree
from helen.hearing.whisper.search import scores

_MOST_TRIED, _MOST_MEANINGS = 40, 5
_CLEAR_LEAD = 9.0
_OTHER_VERB = 3.5
"""Comes off the margin over another order to the same unit: "start" and "stop" sound alike, and are opposites."""
_WHISPERS_WEIGHT = 0.4

Shortlist = list[tuple[Candidate, Decision]]


def shortlist(candidates: Iterable[Candidate], decide: Callable[[str], Decision], transcript: str) -> Shortlist:
    """The best fit for each of the few best meanings."""
    meanings: dict[object, tuple[Candidate, Decision]] = {}
    floor = -np.inf
    for candidate in islice(candidates, _MOST_TRIED):
        if candidate.score < floor or len(meanings) == _MOST_MEANINGS:
            break
        decision, name = decide(candidate.sentence), candidate.name
        if _makes_sense(candidate, decision) and accounts_for(candidate.sentence, transcript):
            floor = max(floor, candidate.score - SPREAD)
            meaning = decision.route, decision.verb, name and (name.unit or name.text)
            meanings.setdefault(meaning, (candidate, decision))
    return list(meanings.values())


def _makes_sense(candidate: Candidate, decision: Decision) -> bool:
    """A frame from the transcript counts only if it makes a command, with the name where the unit goes."""
    if candidate.listed or not candidate.name:
        return True
    if candidate.name.unit is None:
        return decision.rule == "no such name" and key(words(decision.target)) == key(words(candidate.name.text))
    return bool(decision.requests and decision.unit and decision.unit.name == candidate.name.unit)


def unrivalled(rivals: Shortlist) -> bool:
    """Whether the sounds alone settle it."""
    return bool(rivals) and all(other.score < rivals[0][0].score - _CLEAR_LEAD for other, _ in rivals[1:])


def best(tree: Tree, opening: Opening, rivals: Shortlist, transcript: str) -> Match:
    """Whisper is prompted with the few names, or it would mark each down for being rare."""
    names = sorted({_capitalised(candidate.name.text) for candidate, _ in rivals if candidate.name})
    node = tree.begin(f"{', '.join(names)}." if names else "", opening.phrase)
    # A name that she does not know competes too: the transcript, or some of its words in the likeliest frame.
    framed = [rivals[0][0].frame.around(name) for _, name in possible_names(transcript)]
    free = [transcript.rstrip(".?!"), *framed]
    free_fits = opening.sounds.fits(opening.start, free)
    groups = [*(_spellings(candidate) for candidate, _ in rivals), [free[0]], [free[int(free_fits.argmax())]]]
    odds = _odds(tree, node, groups, capital=not transcript[:1].islower())
    totals = [candidate.score + _WHISPERS_WEIGHT * each for (candidate, _), each in zip(rivals, odds, strict=False)]
    first, *others = np.argsort(totals)[::-1]
    candidate, decision = rivals[first]
    margins = (
        totals[first]
        - totals[other]
        - _OTHER_VERB * (orders(rivals[other][1]) and rivals[other][1].unit == decision.unit)
        for other in others
    )
    return Match(
        candidate,
        decision,
        fit_lead=candidate.fit - float(free_fits.max()),
        odds_lead=odds[first] - max(odds[-2:]),
        margin=min(margins, default=SPREAD),
        noisy=opening.decibels < NOISY_DECIBELS,
    )


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _spellings(candidate: Candidate) -> list[str]:
    names = (_capitalised(candidate.name.text), candidate.way) if candidate.name else ("",)
    return sorted({candidate.frame.around(name) for name in names})


def _odds(tree: Tree, node: int, groups: Sequence[Sequence[str]], capital: bool) -> list[float]:
    """The log probability of each group of spellings, however it is punctuated."""
    whisper, case = tree.whisper, str.upper if capital else str.lower
    endings = (whisper.tokens("."), whisper.tokens("?"), (whisper.end,))
    forms = [
        [whisper.tokens(f" {case(text[:1])}{text[1:]}") + ending for text in group for ending in endings]
        for group in groups
    ]
    each = iter(scores(tree, node, [form for group in forms for form in group]))
    return [float(np.logaddexp.reduce(list(islice(each, len(group))))) for group in forms]
