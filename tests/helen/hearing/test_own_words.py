"""She speaks from second 10 to second 14, and the speaker is a second late."""

import pytest

from helen.hearing.listener import Heard, Said, Shape
from helen.hearing.own_words import OwnWords

QUESTION = "Restart light display on this machine?"


def after(text):
    own = OwnWords("helen")
    own.begin(text, 10)
    own.end(14)
    return own


def said(text, began, ended, addressed=False):
    return Said(Heard(text, Shape.OTHER, addressed), began, ended)


@pytest.mark.parametrize("scrap", ["Sure.", "Yes.", "No", "Cancel"])
@pytest.mark.parametrize(("began", "ended"), [(14.1, 14.2), (14.7, 14.8), (14.8, 15.2)])
def test_nothing_that_ends_with_her_own_voice_is_an_answer(scrap, began, ended):
    assert after(QUESTION).explain(said(scrap, began, ended), 1.0)


@pytest.mark.parametrize(("began", "ended", "lag"), [(15.1, 15.5, 1.0), (14.4, 15.7, 1.0), (13.8, 14.2, None)])
def test_a_yes_that_outlasts_her_voice_is_one(began, ended, lag):
    assert not after(QUESTION).explain(said("Yes.", began, ended), lag)


def test_a_call_is_her_own_only_if_she_said_her_name():
    call, quoting = said("restart the light display", 11.2, 13, True), after(f"Hey Helen. {QUESTION}")
    assert (quoting.explain(call, 1.0), after(QUESTION).explain(call, 1.0)) == (True, False)
    assert (quoting.called_herself(12, 1.0), after(QUESTION).called_herself(12, 1.0)) == (True, False)
    assert not quoting.explain(said("stop", 11.2, 12, True), 1.0)
    assert not quoting.called_herself(17, 1.0)
