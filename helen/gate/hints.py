"""Finds the read in a question that the grammar does not cover. A read is harmless, and says what it is about."""

import re
from collections.abc import Mapping

from helen.gate import cues, spans
from helen.gate.decision import Intent, Request
from helen.gate.names import Names
from helen.gate.words import Words
from units.catalogue import Verb

_ASKS = re.compile(
    r"\b((tell|show|give|remind|ping|alert|notify|catch) me|let me know|to know|any idea|what (else|is|would"
    r"|happen\w*|changed|stops|breaks)|^see (if|whether)|(when|how \w+) (is|am|will|do|has)|what was|all good"
    r"|^(predict|estimate))\b"
)
_DECLINES = re.compile(r"\b(do|did|need) not\b|\bnever\b|\bno need\b")
_VERBS = {Verb.RESTART: re.compile(r"\b(restart|reboot|bounc|kick)"), Verb.START: re.compile(r"\bstart")}
_TERSE_WORDS = 5


def hinted(core: Words, intents: Mapping[str, Intent], names: Names) -> Request | None:
    """Where several hints match, the last in the table is the most particular."""
    found_units, found_hosts = names.units.within(core, plural=True), names.hosts.within(core, plural=True)
    marked = list(core)
    for mark, found in (("HOST", found_hosts), ("UNIT", found_units)):
        for start, end, _ in found:
            marked[start:end] = [mark, *[""] * (end - start - 1)]
    text = " ".join(filter(None, marked))
    units, hosts = {unit for _, _, unit in found_units}, {host for _, _, host in found_hosts}
    is_terse = len(text.split()) <= _TERSE_WORDS and not cues.STATEMENT.match(text)
    asks = is_terse or cues.QUESTION.match(text) or cues.ASKS_TO_SEE.match(text) or _ASKS.search(text)
    if not asks or _DECLINES.search(text) or len(units) > 1 or len(hosts) > 1:
        return None
    for intent in reversed(list(intents.values())):
        if intent.hint and intent.needs_unit == bool(units) and re.search(intent.hint, text):
            periods = (period for start in range(len(core)) for _, period in spans.periods(core, start))
            verb = next((verb for verb, pattern in _VERBS.items() if pattern.search(text)), None)
            return Request(
                intent, next(iter(units), None), next(iter(hosts), None), "", verb, None, next(periods, None)
            )
    return None
