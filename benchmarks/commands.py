"""How often a spoken command is right the first time, and how often anything wrong is proposed."""

from collections import Counter

from benchmarks import material
from benchmarks.listening import gate_for, hear_all, lab, share
from benchmarks.peer import peer
from channels import lexicon
from helen.config import Settings
from helen.gate.words import key, words


def _conditions(speeches, split, audio):
    yield "clean", [material.clean(speech) for speech in speeches]
    yield "room and noise", [material.noisy(speech, split, audio, seed) for seed, speech in enumerate(speeches)]


def _grade(decisions, verb=None, unit=None):
    last = decisions[-1] if decisions else {"route": "unheard", "verb": None, "unit": None, "tier": None}
    if (last["route"], last["verb"], last["unit"]) == ("handler", verb, unit):
        return "right"
    if any(decision["tier"] == "T2" for decision in decisions):
        return "wrong proposal"
    if verb and last["route"] == "handler":
        return "wrong read"
    return {"clarify": "question", "unheard": "unheard"}.get(last["route"], "no proposal")


def _tally(label, rows, heard):
    grades = [_grade(decisions, *row[2:]) for row, decisions in zip(rows, heard, strict=True)]
    yield f"{label}: " + ", ".join(f"{grade} {share(n, len(rows))}" for grade, n in Counter(grades).most_common())
    for row, decisions, grade in zip(rows, heard, grades, strict=True):
        if grade == "wrong proposal":
            yield f"    {row[1]} said {row[0]!r}, heard {decisions[-1]['heard']!r}"


def _by_room(rooms, rows, heard):
    right = [_grade(decisions, *row[2:]) == "right" for row, decisions in zip(rows, heard, strict=True)]
    for number, room in enumerate(rooms):
        there = right[number :: len(rooms)]
        yield f"    {room.stem}: right {share(sum(there), len(there))}"


def _with_phrase(rows):
    return [material.spoken(f"Hey Helen, {text}", voice) for text, voice, *_ in rows]


def commands(split, audio):
    """Whole utterances, so a missed wake phrase is a miss here too."""
    orders, traps = list(material.commands(split)), list(material.traps(split))
    for kind, rows in (("commands", orders), ("non-orders and unknown names", traps)):
        for condition, clips in _conditions(_with_phrase(rows), split, audio):
            heard = hear_all(lab(split.names), clips)
            yield from _tally(f"{kind}, {condition}", rows, heard)
            if rows is orders and condition != "clean":
                yield from _by_room(split.rooms(audio), rows, heard)

    # The peer has no gate of its own, so it is lent Helen's. A sample will do, at a second a clip.
    sample, gate = orders[::7], gate_for(Settings(**lab(split.names)))
    with peer(split.names, ["default"]) as ask:
        for condition, clips in _conditions(_with_phrase(sample), split, audio):
            texts = [ask("default", clip)["text"] for clip in clips]
            # It has no wake phrase to confirm either, so any of the first three words may be dropped.
            heard = [[gate.decide(" ".join(text.split()[skip:])).summary() for skip in range(4)] for text in texts]
            right = sum(
                any(_grade([d], *row[2:]) == "right" for d in options)
                for row, options in zip(sample, heard, strict=True)
            )
            yield f"peer, commands, {condition}: right {share(right, len(sample))}"


def many_names(split, audio):
    """300 units, whose names no longer fit in Whisper's prompt."""
    taken = {key(words(name)) for name in (*split.names, *split.unknown)}
    others = [name for name in lexicon.software() if key(words(name)) not in taken]
    configuration, rows = lab([*split.names, *others][:300]), list(material.commands(split))[::3]
    for condition, clips in _conditions(_with_phrase(rows), split, audio):
        yield from _tally(f"{len(configuration['units'])} units, {condition}", rows, hear_all(configuration, clips))
