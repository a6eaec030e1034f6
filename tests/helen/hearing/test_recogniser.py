"""The real models in this process, on synthetic speech."""

from functools import cache

import numpy as np
import pytest

from channels.sound import RATE, silence
from helen import models
from helen.config import Settings
from helen.gate.decision import Route
from helen.gate.gate import Context, Gate
from helen.gate.words import words
from helen.handlers import INTENTS
from helen.hearing import recogniser
from helen.hearing.ears import Ears
from helen.hearing.listener import Shape
from helen.hearing.replay import replay
from helen.hearing.training.acoustics import add_noise, reverberate
from helen.hearing.wake import WakeModel
from helen.hearing.whisper import adapter
from helen.hearing.whisper.model import Whisper
from helen.hearing.whisper.search import greedy
from tests.lab.speech import speech

NAMES = ("Jellyfin", "Nextcloud", "Mosquitto", "Duplicati", "Syncthing", "WireGuard", "Plex", "Unbound")
SETTINGS = Settings(units={name: {"systemd": name, "allow": "restart, start, stop"} for name in NAMES})
GATE = Gate(INTENTS, SETTINGS.catalogue())


@cache
def ears():
    return Ears(SETTINGS, SETTINGS.catalogue(), GATE)


def proposals(sound, with_ears=None):
    decisions = replay([sound], with_ears or ears(), GATE)
    return [f"{each.verb} {each.unit.name}" for each in decisions if recogniser.orders(each)]


def in_a_room(sound):
    chance, time = np.random.default_rng(0), np.arange(int(0.4 * RATE)) / RATE
    tail = chance.standard_normal(len(time)) * 1000 ** (-time / 0.4)
    sound = reverberate(np.concatenate([sound, silence(1)]), np.r_[1, tail / np.linalg.norm(tail)])
    return add_noise(sound, chance.standard_normal(len(sound)), 10)


@pytest.mark.parametrize(
    "name", ["Mojito", "jellyfish", "duplicate", "Plexus", "fire guard", "inbound", "sinking", "rebound"]
)
def test_a_name_that_only_sounds_like_a_unit_is_not_proposed(name):
    assert proposals(speech(f"Hey Helen, restart {name}.")) == []


@pytest.mark.parametrize(
    ("said", "proposed"),
    [
        ("restart next cloud.", ["restart Nextcloud"]),
        ("start wire guard.", ["start WireGuard"]),
        ("stop sink thing.", ["stop Syncthing"]),
        ("don't restart Jellyfin.", []),
        ("restart Jellyfin tomorrow.", []),
    ],
)
def test_orders_and_non_orders_survive_reverberation_and_noise(said, proposed):
    assert proposals(in_a_room(speech(f"Hey Helen, {said}"))) == proposed


@pytest.mark.parametrize(
    ("said", "shape"), [("restart.", Shape.UNFINISHED), ("stop.", Shape.OTHER), ("stop Jellyfin.", Shape.WHOLE)]
)
def test_the_words_decide_how_long_she_waits(said, shape):
    assert ears().listener().recognise(speech(f"Hey Helen, {said}", 0.1), 0.99, False).shape is shape


def test_talk_that_stirs_the_wake_model_is_not_transcribed(monkeypatch):
    monkeypatch.setattr(WakeModel, "score", lambda *_: 0.3)
    monkeypatch.delattr(Whisper, "listen")
    assert proposals(speech("Put the kettle on before you sit down.", 1, "Nobody knew where it was.")) == []


def test_a_yes_needs_the_sounds_to_bear_it_out(monkeypatch):
    listener, text = ears().listener(), Whisper.text
    monkeypatch.setattr(Whisper, "text", lambda *arguments: text(*arguments).replace("Six", "Yes").replace("6", "Yes"))
    heard = listener.recognise(speech("Six.", 0.2), 0, True)
    assert (GATE.decide(heard.text).route, heard.doubtful) == (Route.CONFIRM, True)


@pytest.mark.parametrize(
    ("word", "noisy", "route"),
    [("Sure.", False, Route.CONFIRM), ("Sure.", True, Route.CLARIFY), ("Yes.", True, Route.CONFIRM)],
)
def test_in_noise_the_only_lone_word_that_confirms_is_yes(word, noisy, route):
    sound = in_a_room(speech(word)) if noisy else speech(word)
    assert [each.route for each in replay([sound], ears(), GATE, awake=True)] == [route]


@pytest.mark.parametrize("word", ["Guess.", "Yeast.", "Years.", "Yet.", "Cat.", "Share."])
def test_a_word_that_only_sounds_like_a_yes_confirms_nothing(word):
    assert Route.CONFIRM not in [each.route for each in replay([speech(word)], ears(), GATE, awake=True)]


def test_in_quiet_a_yes_needs_the_unadapted_encoder_to_hear_it_too(monkeypatch):
    listen = Whisper.listen_unadapted
    monkeypatch.setattr(Whisper, "listen_unadapted", lambda whisper, _: listen(whisper, speech("Cat.")))
    assert [each.route for each in replay([speech("Yes.")], ears(), GATE, awake=True)] == [Route.CLARIFY]


@pytest.mark.parametrize("confirming", [False, True])
def test_a_no_before_an_order_is_a_correction_only_if_she_has_asked_something(confirming):
    listener = ears().listener(lambda: Context(confirming=confirming))
    heard = listener.recognise(speech("Hey Helen, no, stop Jellyfin.", 0.1), 0.99, False)
    assert (words(heard.text), heard.doubtful) == (("no", "stop", "jellyfin"), not confirming)


@pytest.mark.parametrize(("word", "route"), [("Yes.", Route.CONFIRM), ("Sure.", Route.CLARIFY)])
def test_a_cache_cleared_while_she_runs_leaves_the_plain_yes(monkeypatch, word, route):
    loaded = ears()
    monkeypatch.setattr(adapter, "STOCK", "gone")
    assert [each.route for each in replay([speech(word)], loaded, GATE, awake=True)] == [route]


def test_a_word_that_whisper_makes_of_a_dying_echo_is_not_heard(monkeypatch):
    monkeypatch.setattr(Whisper, "text", lambda *_: "No")
    tail = np.random.default_rng(0).normal(0, 0.01, RATE // 2) * np.geomspace(1, 0.01, RATE // 2)
    assert ears().listener().recognise(np.r_[silence(0.3), tail].astype(np.float32), 0, True) is None


def test_the_adapted_encoder_needs_no_padding_and_still_transcribes_free_speech():
    whisper, said = Whisper(models.whisper(models.DEFAULT_WHISPER)), "Put the kettle on before you sit down."
    tree = whisper.listen(sound := speech(said))
    assert len(tree.states) / 50 < len(sound) / RATE + 0.25
    assert words(whisper.text(greedy(tree, tree.begin()).tokens)) == words(said)


def test_a_sentence_written_twice_is_read_once():
    assert recogniser._once("restart Plex? Hey Helen, restart Plex?") == "restart Plex?"
    assert recogniser._once("Restart Plex. No, don't restart Plex.") == "Restart Plex. No, don't restart Plex."


def test_another_whisper_model_works_without_the_phone_model(monkeypatch):
    monkeypatch.setattr(adapter, "suits", lambda *_: False)
    other = Ears(SETTINGS, SETTINGS.catalogue(), GATE)
    assert proposals(speech("Hey Helen, restart mosquito."), other) == ["restart Mosquitto"]
    assert proposals(speech("Hey Helen, restart Mojito."), other) == []
    assert [each.route for each in replay([speech("Yes.")], other, GATE, awake=True)] == [Route.CONFIRM]
