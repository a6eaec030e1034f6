"""Fitting sentences to sounds, with the sounds taken from text so that no model is needed."""

import numpy as np
import pytest

from helen.config import Settings
from helen.hearing.expectations import Expectations
from helen.hearing.phones.alignment import Alignment, Strings
from helen.hearing.phones.model import PHONES, indices
from helen.hearing.phones.reader import as_written
from helen.hearing.phonetics import sounds


def frames(letters):
    """One frame for each letter, in which any other sound costs 1."""
    return Alignment(np.array([[-1.0 * (phone != letter) for phone in PHONES] for letter in letters], np.float32))


def test_a_fit_counts_each_frame_that_is_changed_added_or_left_over():
    heard = frames("_ss_t_aa_p__")
    fits = heard.after(heard.quiet, Strings(["stap", "stip", "stapt", "tap", ""]))[:, -1]
    assert fits.tolist() == [0, -2, -1, -2, -6]


def test_strings_join_across_a_pause_in_either_direction():
    heard = frames("_n_o___go_")
    first = heard.after(heard.quiet, Strings(["no"]))[0]
    assert heard.after(first, Strings(["go"]))[0, -1] == 0
    assert (first + heard.closing(["go", "so"])).max(axis=1).tolist() == [0, -1]


def test_a_string_too_long_for_the_utterance_does_not_fit():
    heard = frames("no")
    assert heard.after(heard.quiet, Strings(["nono"]))[0, -1] < -1000


def best(said, transcript, units=("sonarr", "grafana")):
    catalogue = Settings(units={name: {"systemd": name} for name in units}).catalogue()
    heard = as_written(said)
    return next(Expectations(catalogue, ["Restart {unit}."]).fitting(heard, heard.quiet, transcript))


@pytest.mark.parametrize(
    ("said", "transcript", "sentence"),
    [
        ("Restart sonar please", "", "Restart sonarr, please"),
        ("Don't restart sonar", "", "Don't restart sonarr"),
        ("Why did Grafana fail", "Why did graph honor fail?", "Why did grafana fail"),
        ("Restart sonar on Atlas", "We start so far on Atlas.", "restart sonarr on Atlas"),
    ],
)
def test_the_sounds_choose_among_listed_frames_and_the_transcripts_own(said, transcript, sentence):
    assert best(said, transcript).sentence == sentence


def test_sounds_that_noise_has_hidden_do_not_count_against_a_long_name():
    catalogue = Settings(units={name: {"systemd": name} for name in ("grafana", "graph")}).catalogue()
    odds = np.full((30, len(PHONES)), -9, np.float32)
    clear = indices(sounds("restart"))
    odds[np.arange(len(clear)) * 2, clear] = 1
    odds[:, 0], odds[2 * len(clear) :, 1:] = 0, -4
    odds[2 * len(clear) :, indices(sounds("grafana graph"))] = -1.5
    heard = Alignment(odds)
    assert next(Expectations(catalogue, ["Restart {unit}."]).fitting(heard, heard.quiet, "")).name.text == "grafana"


@pytest.mark.parametrize("units", [("sonarr",), ()])
def test_other_peoples_software_is_known_to_be_no_unit(units):
    name = best("Restart radar", "Restart radar.", units).name
    assert (name.text, name.unit) == ("Radarr", None)
