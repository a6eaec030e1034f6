"""Plays a recording through a listener, as fast as it can be heard."""

from collections.abc import Iterable, Iterator
from itertools import chain

from channels.sound import Samples, silence
from helen.gate.decision import Decision
from helen.gate.gate import Gate
from helen.hearing.ears import Ears
from helen.hearing.listener import UNFINISHED_SECONDS, Said, Signal


def replay(blocks: Iterable[Samples], ears: Ears, gate: Gate, awake: bool = False) -> Iterator[Decision]:
    """One decision for each wake: the last, where she reconsidered."""
    listener = ears.listener()
    if awake:
        listener.listen(float("inf"))
    said, woke = None, awake
    for block in chain(blocks, [silence(UNFINISHED_SECONDS + 0.5)]):
        for event in listener.feed(block):
            if isinstance(event, Said):
                said, woke = event, False
                listener.stop_listening()
            elif event is Signal.TURN_OVER and said:
                yield gate.decide(said.heard.text, doubtful=said.heard.doubtful)
            elif event in (Signal.WOKE, Signal.NOTHING_FOLLOWED):
                if woke and not awake:
                    yield gate.decide("")
                woke, awake = event is Signal.WOKE, False
    if woke:
        yield gate.decide("")
