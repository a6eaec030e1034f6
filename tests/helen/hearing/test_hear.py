"""`helen hear` and the real models, on synthetic speech."""

import re

import numpy as np
import pytest
import soundfile
from faster_whisper import WhisperModel

from channels.pronounce import clauses
from channels.sound import RATE, resample, silence
from channels.voice import Voice
from helen import models
from helen.errors import HelenError
from helen.hearing.runtime import bundled
from helen.hearing.training import recipe
from helen.hearing.wake import Embedder, WakeModel
from helen.hearing.whisper.model import Whisper
from helen.hearing.whisper.search import greedy, scores
from tests.lab.speech import STEADY, speech, transcribe

UNITS = {name: {"systemd": name, "allow": "restart, stop"} for name in ("jellyfin", "sonarr", "nginx", "traefik")}


def hear(helen, recordings, *options, **settings):
    files = [helen.folder / f"{number}.wav" for number in range(len(recordings))]
    for file, samples in zip(files, recordings, strict=True):
        soundfile.write(file, samples, RATE)
    lines = helen.configure(units=UNITS, **settings).lines("hear", "--json", *options, *files)
    return [[(x["route"], x["verb"], x["unit"]) for x in lines if x["file"] == str(file)] for file in files]


def test_each_wake_gives_one_decision(helen):
    restart = ("handler", "restart", "jellyfin")
    cases = {
        ("Hey Helen, restart Jellyfin.",): [restart],
        ("Helen, is sonar running?",): [("handler", "status", "sonarr")],
        ("Hey Helen, restart engine X.",): [("handler", "restart", "nginx")],
        ("Hey Helen.", 2, "Stop traffic."): [("handler", "stop", "traefik")],
        ("Hey Helen, restart,", 1, "Jellyfin."): [restart],
        ("Hey Helen, restart sonar,", 0.35, "no, sorry, Jellyfin."): [restart],
        ("Hey Helen, restart Jellyfin,", 0.35, "at midnight."): [("unwired", "restart", "jellyfin")],
        ("Hey Helen, don't restart Jellyfin.",): [("conversation", None, None)],
        ("Hey Helen, restart radar.",): [("unwired", "restart", None)],
        ("Hey Helen, restart Jellyfin.", 3, "Hey Helen."): [restart, ("clarify", None, None)],
        ("Restart Jellyfin.",): [],
        ("I told Helen to restart it.",): [],
        ("Hey Ellen, restart Jellyfin.",): [],
        (3,): [],
    }
    assert dict(zip(cases, hear(helen, [speech(*parts) for parts in cases]), strict=True)) == cases


def test_only_a_spoken_yes_is_a_yes(helen):
    noise = np.random.default_rng(0).normal(0, 0.1, 3 * RATE)
    heard = hear(helen, [speech("Yes."), speech("No."), speech("Yes,", 0.4, "but not yet."), noise], "--no-wake")
    assert [route for ((route, _, _),) in heard] == ["confirm", "cancel", "cancel", "clarify"]


def test_any_format_rate_and_channel_count_is_read_and_a_bad_file_is_named(helen, tmp_path):
    files = {tmp_path / "a.flac": 44_100, tmp_path / "b.ogg": 48_000, tmp_path / "c.wav": 11_025}
    for file, rate in files.items():
        mono = resample(speech("Hey Helen, what time is it?"), RATE, rate)
        soundfile.write(file, np.column_stack([0 * mono, mono]), rate)
    (tmp_path / "notes.wav").write_text("not audio")
    ran = helen.configure().run("hear", tmp_path / "notes.wav", tmp_path / "absent.wav", *files)
    assert (ran.returncode, ran.stdout.count("handler T0 time")) == (1, 3)
    assert "notes.wav is not WAV, FLAC or Ogg audio" in ran.stderr
    assert "absent.wav: No such file" in ran.stderr


def test_the_tree_decoder_agrees_with_faster_whisper():
    folder, audio = models.whisper(models.DEFAULT_WHISPER), speech("The weather is very nice this morning.")
    whisper = Whisper(folder)
    tree = whisper.listen(audio)
    start = tree.begin()
    path = greedy(tree, start)
    (segment,), _ = WhisperModel(str(folder)).transcribe(audio, beam_size=1, without_timestamps=True, temperature=0)
    assert whisper.text(path.tokens) == segment.text.strip()

    # Branches that are grown together must not see each other.
    tree = whisper.listen(audio)
    start = tree.begin()
    other, same = scores(tree, start, [whisper.tokens(" The cattle are in the field."), (*path.tokens, whisper.end)])
    assert same == pytest.approx(sum(path.scores), abs=0.2)
    assert other < same - 10


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_embeddings_are_openwakewords_own():
    from openwakeword.utils import AudioFeatures

    audio = speech("Hey Helen, what time is it today?")[: 2 * RATE]
    padded = np.concatenate([silence(1.375), audio * 12_000 / np.abs(audio).max(), silence(0.05)])
    assert np.allclose(Embedder()(audio), AudioFeatures()._get_embeddings(np.rint(padded).astype(np.int16)), atol=1.5)


def test_a_community_model_loads(helen):
    wake = {"phrase": "Hey Jarvis", "model": str(bundled("openwakeword", "resources/models/hey_jarvis_v0.1.onnx"))}
    heard = hear(helen, [speech(f"Hey {name}, what time is it?") for name in ("Jarvis", "Helen")], wake=wake)
    assert heard == [[("handler", "time", None)], []]


def test_a_model_for_another_phrase_can_be_trained_with_recordings(tmp_path):
    for name, text in (("own", "Hey Computer."), ("room", "The kettle is on the kitchen table, next to the bread.")):
        soundfile.write(tmp_path / f"{name}.wav", speech(text), RATE)
    model = recipe.train("hey computer", [tmp_path / "own.wav"], [tmp_path / "room.wav"], recipe.Amounts(30, 20, 30, 4))
    (tmp_path / "wake.onnx").write_bytes(model)
    wake = WakeModel(tmp_path / "wake.onnx")
    assert wake.score(speech("Hey Computer, what time is it?")) > 0.5 > wake.score(speech("Put the kettle on."))


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "model.bin").write_text("damaged")
    with pytest.raises(HelenError, match=r"model\.bin is not a readable ONNX wake model"):
        WakeModel(tmp_path / "model.bin")
    with pytest.raises(HelenError, match="Cannot load the Whisper model"):
        Whisper(models.whisper(str(tmp_path)))


def test_an_unreachable_hub_is_one_clear_error_and_leaves_no_half_model(helen, tmp_path):
    helen.environment |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    ran = helen.configure().run("hear", "any.wav")
    assert (ran.returncode, "Traceback" in ran.stderr) == (1, False)
    assert "name a local copy" in ran.stderr
    assert list((tmp_path / "cache/helen/whisper").iterdir()) == []


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("The backup starts at 7:00.", r"(7|seven) o'clock"),
        ("There is 512 MiB free.", r"512 ?(megabytes|mb)"),
        ("It has been down for 5m.", r"(5|five) minutes"),
        ("The load is < 10%.", r"less than (10|ten)"),
        ("Restart nginx on this machine?", r"(engine ?-?x|nginx)"),
    ],
)
def test_she_says_numbers_units_and_names_as_a_person_would(written, heard):
    voice = Voice(models.voice(models.DEFAULT_VOICE))
    spoken = np.concatenate([resample(voice.say(clause, STEADY), voice.rate) for clause in clauses(written)])
    assert re.search(heard, transcribe(np.concatenate([silence(0.3), spoken])))
