import pytest

from helen.gate.attempts import Attempt, spent
from units.action import Verdict
from units.catalogue import Verb

A, B = "exit status 1", "out of memory"


def attempt(before="", after="", verdict=Verdict.FAILED, age=60, verb="restart"):
    return Attempt(verb, age, verdict, before, after)


@pytest.mark.parametrize(
    ("fault", "earlier", "count"),
    [
        pytest.param(A, [attempt("", A), attempt(A, A)], 2, id="it was healthy before the first"),
        pytest.param("", [attempt(A, A), attempt(A, A)], 2, id="a crash loop caught between crashes"),
        pytest.param(A, [attempt(A, verdict=Verdict.VERIFIED)] * 2, 2, id="the fault came back after each"),
        pytest.param("", [attempt(verdict=Verdict.UNKNOWN)] * 2, 2, id="two unknown outcomes"),
        pytest.param(A, [attempt(A, A), attempt(A, A, verb="start")], 2, id="a start is another try"),
        pytest.param("", [attempt(verdict=Verdict.VERIFIED)] * 5, 0, id="restarts with no fault"),
        pytest.param(B, [attempt(A, A)] * 2, 0, id="another fault"),
        pytest.param(A, [attempt(A, A, age=1801), attempt(A, A)], 1, id="past the window"),
    ],
)
def test_attempts_are_counted_by_fault_and_window(fault, earlier, count):
    assert spent(Verb.RESTART, fault, earlier, 1800) == count


def test_a_unit_that_she_has_given_up_on_can_still_be_stopped():
    assert spent(Verb.STOP, A, [attempt(A, A)] * 2, 1800) == 0


def test_an_attempt_cut_short_after_clearing_the_fault_still_counts_against_it():
    attempts = [
        Attempt("start", 9, Verdict.FAILED, "", "exit status 7"),
        Attempt("start", 5, Verdict.UNKNOWN, "exit status 7", ""),
    ]
    assert spent(Verb.START, "", attempts, 1800) == 2
