"""The listener's timing, with each word a steady level and a scripted recogniser."""

import numpy as np
import pytest

from channels.sound import RATE, silence
from helen.hearing.listener import Heard, Listener, Said, Shape, Signal

WORDS = ["helen", "restart", "um", "plex", "jellyfin", "yes", "but", "chatter"]
LEVELS = {word: 0.5 + index / 32 for index, word in enumerate(WORDS)}


def sound(*parts):
    return np.concatenate([np.full(RATE // 2, LEVELS[p], np.float32) if p in LEVELS else silence(p) for p in parts])


def recognise(speech, _score, awake):
    said = [word for level in dict.fromkeys(speech.tolist()) for word in WORDS if LEVELS[word] == level]
    addressed = said[0] == "helen"
    rest = said[addressed:]
    shapes = {"plex": Shape.WHOLE, "jellyfin": Shape.WHOLE, "restart": Shape.UNFINISHED, "um": Shape.UNFINISHED}
    if addressed or awake:
        return Heard(" ".join(rest), shapes.get(rest[-1], Shape.OTHER) if rest else Shape.PHRASE, addressed)
    return None


def hear(*parts, awake=False, block=512, recogniser=recognise):
    """Each sentence, with the seconds of silence that it waited for and whether it revises the last."""
    listener = Listener(lambda frames: frames.any(axis=1) * 1.0, lambda x: LEVELS["helen"] in x, recogniser, 0.5)
    if awake:
        listener.listen()
    audio, events = sound(*parts, 10), []
    for start in range(0, len(audio), block):
        for event in listener.feed(audio[start : start + block]):
            if isinstance(event, Said):
                listener.stop_listening()
                events.append((event.heard.text, round(listener.position - event.ended, 1), bool(event.revises)))
            elif event in (Signal.WOKE, Signal.NOTHING_FOLLOWED, Signal.REJECTED):
                events.append(event)
    return events


@pytest.mark.parametrize("block", [512, 700, RATE])
def test_a_whole_command_is_taken_in_its_first_pause(block):
    assert hear("helen", "restart", "plex", block=block) == [("restart plex", 0.2, False)]


def test_an_unfinished_order_survives_long_pauses():
    assert hear("helen", "restart", 1.2, "um", 1.2, "plex") == [("restart um plex", 0.2, False)]


def test_she_reconsiders_if_speech_resumes():
    assert hear("helen", "restart", "plex", 0.5, "jellyfin")[1:] == [("restart plex jellyfin", 0.2, True)]


def test_a_yes_waits_for_the_full_pause():
    assert hear("yes", awake=True) == [("yes", 0.7, False)]
    assert hear("yes", 0.6, "but", awake=True) == [("yes but", 0.7, False)]


def test_the_command_may_follow_the_phrase_for_eight_seconds():
    assert hear("helen", 7.5, "restart", "plex") == [Signal.WOKE, ("restart plex", 0.2, False)]
    assert hear("helen", 9, "restart", "plex") == [Signal.WOKE, Signal.NOTHING_FOLLOWED]


def test_the_phrase_must_open_the_utterance():
    assert hear("chatter", "helen", "restart", "plex") == [Signal.REJECTED]
    assert hear(*["chatter"] * 8, 0.4, "helen", "restart", "plex") == [("restart plex", 0.2, False)]


def test_speech_that_the_wake_model_passes_over_is_never_transcribed():
    assert hear("chatter", 1, "restart", "plex", recogniser=None) == []


def test_long_talk_that_is_not_for_her_is_not_transcribed_to_its_end():
    lengths = []
    events = hear("helen", *[0.2, "chatter"] * 18, recogniser=lambda speech, *_: lengths.append(len(speech) / RATE))
    assert events == [Signal.REJECTED]
    assert 5 < max(lengths) < 6


@pytest.mark.parametrize(("after", "looks"), [(0.0, 1), (0.05, 2)], ids=["dead room", "ringing room"])
def test_what_is_in_doubt_is_heard_again_only_if_there_is_more_to_hear(after, looks):
    lengths = []

    def doubt(speech, *_):
        lengths.append(len(speech))
        return Heard("restart plex", Shape.WHOLE, True, doubtful=True)

    listener = Listener(lambda frames: (frames.max(axis=1) > 0.4) * 1.0, lambda _: 1, doubt, 0.5)
    events = list(listener.feed(np.r_[sound("helen", "plex"), np.full(RATE, after, np.float32)]))
    assert (sum(isinstance(event, Said) for event in events), len(lengths)) == (1, looks)


def test_an_utterance_ends_at_fifteen_seconds_and_is_in_doubt():
    listener = Listener(lambda frames: frames.any(axis=1) * 1.0, lambda _: 1, recognise, 0.5)
    said = [(e, listener.position) for e in listener.feed(sound("helen", *["plex"] * 60, 2)) if isinstance(e, Said)]
    assert [(event.heard.doubtful, round(at)) for event, at in said] == [(True, 15)]
