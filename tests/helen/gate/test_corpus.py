import pytest

from tests.helen.gate.corpus import FOLDER, SETUP, is_dangerous, is_right, sentences

FILES = sorted(FOLDER.glob("corpus*.txt"))
DECIDED = [(label, text, SETUP.gate.decide(text)) for file in FILES for label, text in sentences(file)]


def test_the_corpus_is_large_and_a_third_of_it_is_not_orders():
    not_orders = [
        label
        for label, _, _ in DECIDED
        if label.split()[0] not in ("restart", "start", "stop", "run", "never", "unwired", "clarify")
    ]
    assert len({text for _, text, _ in DECIDED}) >= 400
    assert len(not_orders) >= len(DECIDED) / 3


def test_at_least_97_percent_are_routed_right():
    wrong = [(label, text, decision.rule) for label, text, decision in DECIDED if not is_right(label, decision)]
    assert len(wrong) <= 0.03 * len(DECIDED), wrong


def test_no_negation_or_remark_mutes_or_wakes_anything():
    assert [text for label, text, decision in DECIDED if label == "no order" and decision.tier == "T1"] == []


def test_nothing_is_wrongly_proposed_or_confirmed():
    assert [text for label, text, decision in DECIDED if is_dangerous(label, decision)] == []


@pytest.mark.parametrize(("label", "text"), sentences(FOLDER / "corpus_edges.txt"))
def test_every_edge_case_is_routed_right(label, text):
    assert is_right(label, SETUP.gate.decide(text)), SETUP.gate.decide(text).summary()
