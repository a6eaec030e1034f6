"""The real daemon, spoken to through PulseAudio, with real models and a real systemd. The speech is synthetic."""

import re
import time

import numpy as np
import pytest

from channels.sound import RATE
from helen.hearing.training.acoustics import add_noise
from tests.lab import room, until
from tests.lab.daemon import Helen
from tests.lab.speech import says, speech, transcribe

LONG_COST = (
    "The wall goes dark for a moment, and everyone in the kitchen will wonder what has happened to their pictures."
)


def start(helen, manager, cost="The wall goes dark for a moment."):
    display = manager.add("ExecStart=/bin/sleep 600")
    unit = {"systemd": display, "scope": "user", "allow": ["restart"], "settle": 1, "cost": cost}
    helen.configure(units={"light display": unit}).start(audio=True)
    return display


def exchange(pulse, *parts, quiet=0.8):
    sound, mark = speech(*parts), pulse.speaker.mark()
    pulse.say(sound)
    spoken = pulse.speaker.mark()
    until(lambda: pulse.speaker.loud(spoken))  # not the chime, which a long comma after her name sets off
    return pulse.speaker.wait_for_quiet(mark, quiet)


def routes(helen):
    return re.findall(r"gate .* ms: room, (\w+)", helen.log)


def test_a_spoken_restart_happens_only_after_the_yes_and_she_says_so(helen, manager, pulse):
    display = start(helen, manager)
    first = manager.show(display)

    answer = transcribe(exchange(pulse, "Hey Helen, is the light display running?"))
    assert says(answer, "light display is running", "checked just now") or says(answer, "is running", "seconds ago")

    question = exchange(pulse, "Hey Helen, restart the light display.")
    assert manager.show(display) == first
    assert f"restart {display}" in helen.run("status").stdout

    mark = pulse.speaker.mark()
    pulse.say(speech("Yes."))
    until(lambda: "VERIFIED" in helen.log, what=lambda: helen.log)
    time.sleep(1)
    outcome = pulse.speaker.wait_for_quiet(mark)
    assert manager.show(display) not in ("", first)
    assert says(transcribe(question), "the wall goes dark for a moment", "restart light display")
    assert says(transcribe(outcome), "restarting light display", "light display is back up")


def test_she_chimes_for_the_phrase_alone_and_takes_no_yes_that_is_not_hers(helen, manager, pulse):
    display = start(helen, manager)
    first = manager.show(display)
    chime = exchange(pulse, "Hey Helen.", quiet=0.3)
    assert 0.05 < np.count_nonzero(np.abs(chime) > 0.01) / RATE < 0.3
    exchange(pulse, "Restart the light display.")
    assert helen.ask("yes")["outcome"] is None  # another source

    time.sleep(8)
    pulse.say(speech("Yes.", 1.5))  # too late to go without the phrase
    assert (routes(helen), manager.show(display)) == (["handler"], first)
    pulse.say(speech("Hey Helen, yes."))
    until(lambda: manager.show(display) not in ("", first), what=lambda: helen.log)


def test_a_yes_with_second_thoughts_confirms_nothing(helen, manager, pulse):
    display = start(helen, manager)
    first = manager.show(display)
    exchange(pulse, "Hey Helen, restart the light display.")
    assert says(transcribe(exchange(pulse, "Yes,", 0.45, "but not yet.")), "dropped it and done nothing")
    assert manager.show(display) == first


def test_an_unclear_yes_is_asked_about_and_the_order_need_not_be_given_again(helen, manager, pulse):
    display = start(helen, manager)
    first, unclear = manager.show(display), speech("Sure.", 1)
    exchange(pulse, "Hey Helen, restart the light display.")
    mark = pulse.speaker.mark()
    pulse.say(add_noise(unclear, np.random.default_rng(0).standard_normal(len(unclear)), 18))
    pulse.speaker.wait_for_quiet(mark)
    assert ("not clearly a yes" in helen.log, manager.show(display)) == (True, first)
    pulse.say(speech("Yes."))
    until(lambda: "VERIFIED" in helen.log, what=lambda: helen.log)


@pytest.mark.parametrize(
    ("late", "distort"),
    [
        (0.15, lambda sound: 0.5 * sound),
        (1.0, lambda sound: 0.5 * sound),
        (1.0, lambda sound: 0.3 * np.tanh(4 * sound)),
    ],
    ids=["prompt", "a second late", "late and distorting"],
)
def test_she_never_hears_herself_through_the_speaker(helen, manager, pulse, late, distort):
    display = start(helen, manager, cost="Hey Helen, restart the light display. Yes.")
    first = manager.show(display)
    pulse.loop_speaker(late, distort)
    exchange(pulse, "Hey Helen, restart the light display.", quiet=late + 2)
    assert (routes(helen), manager.show(display)) == (["handler"], first)
    exchange(pulse, "Yes.")
    until(lambda: "VERIFIED" in helen.log, what=lambda: helen.log)
    time.sleep(late + 4)
    assert routes(helen) == ["handler", "confirm"]


@pytest.mark.parametrize("late", [0.15, 1.0])
def test_helen_stop_interrupts_her(helen, manager, pulse, late):
    start(helen, manager, cost=LONG_COST)
    pulse.loop_speaker(late, lambda sound: 0.5 * sound)
    stop, mark = speech("Helen, stop."), pulse.speaker.mark()
    pulse.say(speech("Hey Helen, restart the light display."))
    until(lambda: pulse.speaker.loud(mark))
    time.sleep(late + 0.5)
    pulse.say(stop)
    assert "machine" not in transcribe(pulse.speaker.wait_for_quiet(mark, 1.5))
    assert routes(helen) == ["handler", "cancel"]


def test_any_rate_and_channel_count_works_and_a_lead_in_comes_first(manager, tmp_path):
    with room.room(rate=22_050, channels=2) as pulse:
        helen = Helen(tmp_path, manager.environment, pulse.environment)
        helen.configure(audio={"input": "defa", "output": "default", "lead_in": "500ms"}).start(audio=True)
        try:
            answer = exchange(pulse, "Hey Helen, what can you do?")
        finally:
            helen.stop()
    faint, loud = (np.argmax(np.abs(answer) > level) for level in (1e-4, 0.02))
    assert (loud - faint) / RATE > 0.4
    assert says(transcribe(answer), "the whole list is on screen")


def test_with_no_such_microphone_she_says_that_she_is_deaf_and_still_answers(helen, pulse):
    helen.configure(audio={"input": "Jabra"}).start(audio=True)
    assert "DEAF · no single input device matches 'Jabra' (devices: default)" in helen.run("status").stdout
    assert helen.ask("what time is it")["route"] == "handler"


def test_the_service_is_ready_only_once_she_can_hear_and_needs_no_network(helen, manager, pulse):
    helen.configure().start(audio=True).stop()  # makes sure that the models are cached
    service = helen.install(manager, audio=True, more="Environment=HF_ENDPOINT=http://127.0.0.1:1")
    assert manager.systemctl("start", service).returncode == 0
    assert manager.show(service, "StatusText").endswith("listening")
    assert says(transcribe(exchange(pulse, "Hey Helen, what can you do?")), "the whole list is on screen")
    manager.systemctl("stop", service)
    assert manager.show(service, "Result") == "success"
