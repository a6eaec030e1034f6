import re
from random import Random

import pytest
from hassil.expression import Alternative, ListReference, RuleReference, Sequence, TextChunk
from hassil.parse_expression import parse_sentence
from hypothesis import given
from hypothesis import strategies as st

from channels.phrases import Phrase
from helen.gate import english
from helen.gate.decision import Route
from helen.gate.dialogue import Dialogue
from helen.gate.gate import Context, Gate, templates
from helen.gate.grammar import Grammar
from helen.gate.slots import SentenceSlots
from helen.gate.words import key, words
from helen.handlers import INTENTS, TABLE
from tests.helen.gate.corpus import FOLDER, SETUP, proposal, sentences
from units.action import Tier
from units.catalogue import Catalogue, Host, Unit, Verb
from units.systemd import Systemd

GATE = SETUP.gate
CORPUS = [text for _, text in sentences(FOLDER / "corpus.txt")]
VOCABULARY = sorted({word for text in CORPUS for word in text.split()})
SENTENCES = st.one_of(
    st.sampled_from(["yes", "restart plex", "stop it", "restart minecraft", "restart jellyfn", "no"]),
    st.sampled_from(CORPUS),
    st.lists(st.sampled_from(VOCABULARY), max_size=8).map(" ".join),
    st.text(max_size=30),
)


def converse(*lines, gap=1.0):
    dialogue = Dialogue(GATE)
    for number, line in enumerate(lines):
        turn = dialogue.take(line, number * gap)
        if proposal(turn.decision):
            dialogue.propose(turn, number * gap)
    return turn


@pytest.mark.parametrize(
    ("lines", "proposed"),
    [
        (["is plex up", "restart it"], "restart plex"),
        (["is plex up", "how old is that reading", "stop it"], "stop plex"),
        (["is plex up", "what time is it", "restart it"], None),
        (["is plex up and is jellyfin up", "restart it"], None),
        (["restart plex", "stop it"], None),
        (["restart minecraft", "the creative one"], "restart minecraft creative"),
        (["restart minecraft", "the first one"], "restart minecraft survival"),
        (["restart minecraft", "on atlas"], "restart minecraft creative"),
        (["restart minecraft", "yes"], None),
        (["restart", "Jellyfin."], "restart jellyfin"),
        (["restart jellyfn", "yes"], "restart jellyfin"),
        (["restart jellyfn", "no, plex"], "restart plex"),
        (["stop databse", "yes"], None),
        (["restart plex", "and jellyfin"], None),
    ],
)
def test_earlier_sentences_supply_a_name_and_never_a_confirmation(lines, proposed):
    turn = converse(*lines)
    assert (proposal(turn.decision), turn.confirmed) == (proposed, None)


def test_a_question_can_be_repeated_for_another_unit():
    assert converse("is plex up", "and jellyfin?").decision.summary()["unit"] == "jellyfin"


def test_a_yes_counts_for_thirty_seconds():
    assert converse("restart plex", "yes", gap=30).confirmed.unit.name == "plex"
    late = converse("restart plex", "yes", gap=30.1)
    assert (late.confirmed, late.expired) == (None, True)


def test_a_proposal_that_was_overtaken_is_never_opened():
    dialogue = Dialogue(GATE)
    slow = dialogue.take("restart plex", 0)
    dialogue.take("never mind", 1)
    dialogue.propose(slow, 2)
    assert dialogue.take("yes", 3).confirmed is None


@pytest.mark.parametrize("text", ["yes", "restart plex", "delete everything"])
def test_doubtful_speech_only_gets_a_question(text):
    assert GATE.decide(text, doubtful=True).route is Route.CLARIFY


@pytest.mark.parametrize(
    ("unclear", "answer", "at", "confirmed"),
    [("sure", "yes", 9, True), ("sure", "no", 9, False), ("sure", "yes", 31, False), ("stop", "yes", 9, False)],
)
def test_an_unclear_yes_confirms_nothing_and_leaves_the_question_open(unclear, answer, at, confirmed):
    dialogue = Dialogue(GATE)
    dialogue.propose(dialogue.take("restart plex", 0), 0)
    turn = dialogue.take(unclear, 5, doubtful=True)
    assert (turn.confirmed, turn.decision.phrase is Phrase.YES_OR_NO) == (None, unclear == "sure")
    assert bool(dialogue.take(answer, at).confirmed) is confirmed


@pytest.mark.parametrize(
    ("text", "taken", "left"),
    [
        ("restart plex and jellyfin", ["restart plex"], ["restart jellyfin"]),
        ("stop plex then start sonarr", ["stop plex"], ["start sonarr"]),
        ("restart plex and prowlarr", ["restart plex"], ["restart prowlarr"]),
        ("restart plex and is sonarr up", ["status sonarr", "restart plex"], []),
        ("check plex and restart it", ["status plex"], ["restart plex"]),
    ],
)
def test_no_order_is_dropped_silently(text, taken, left):
    decision = GATE.decide(text)
    assert [f"{request.intent.verb} {request.unit.name}" for request in decision.requests] == taken
    assert list(decision.left) == left


@pytest.mark.parametrize(
    ("text", "route"),
    [("play it cool", Route.CONVERSATION), ("restart plex", Route.HANDLER), ("delete everything", Route.NEVER)],
)
def test_listed_phrases_turn_only_an_unwired_refusal_into_talk(text, route):
    assert GATE.decide("play it cool").route is Route.UNWIRED
    assert Gate(INTENTS, SETUP.catalogue, not_orders=[text]).decide(text).route is route


@pytest.mark.parametrize(
    "name", ["no", "on", "time", "status page", "prune snapshots", "Café", "node 21", "Dad's photos", "disk"]
)
def test_a_unit_may_be_named_with_any_words(name):
    gate = Gate(INTENTS, Catalogue((Unit(name, Systemd("x"), allow=frozenset(Verb)),)))
    assert proposal(gate.decide(f"Please restart {name}.")) == f"restart {name}"
    assert gate.decide(f"is {name} running").summary()["unit"] == name


@pytest.mark.parametrize(
    "spellings",
    [("pi-hole", "Pi hole", "PIHOLE"), ("k3s", "K three S"), ("node 21", "node twenty-one"), ("Café", "cafe")],
)
def test_spellings_of_a_name_are_one_name(spellings):
    assert len({key(words(spelling)) for spelling in spellings}) == 1


def test_a_sentence_over_the_limit_is_refused():
    assert proposal(GATE.decide("restart plex".ljust(1000))) == "restart plex"
    assert GATE.decide("restart plex".ljust(1001)).phrase is Phrase.TOO_LONG


@given(st.lists(st.tuples(st.integers(0, 1), SENTENCES, st.sampled_from([0.5, 5, 29, 31])), max_size=12))
def test_nothing_runs_without_its_own_yes(script):
    dialogues, asked, at = [Dialogue(GATE), Dialogue(GATE)], [None, None], 0.0
    for source, text, gap in script:
        at += gap
        turn = dialogues[source].take(text, at)
        if turn.confirmed:
            assert GATE.decide(text).route is Route.CONFIRM
            assert turn.confirmed == asked[source][0]
            assert at - asked[source][1] <= 30
            assert turn.confirmed.verb in turn.confirmed.unit.allow
        asked[source] = (turn.decision.requests[-1].action, at) if proposal(turn.decision) else None
        if asked[source]:
            dialogues[source].propose(turn, at)


@given(st.lists(SENTENCES, min_size=1, max_size=5))
def test_the_tier_depends_on_the_action_alone_and_t3_has_one_answer(lines):
    decision = converse(*lines).decision
    for request in decision.requests:
        changes = request.intent.verb in tuple(Verb)
        assert request.tier is (Tier.T2 if changes else Tier.T0)
        assert not changes or request.intent.verb in request.unit.allow
    assert (decision.route is Route.NEVER) == (decision.tier is Tier.T3) == (decision.phrase is Phrase.NEVER)
    assert decision.route is not Route.NEVER or not (decision.left or decision.requests)


@given(
    st.sampled_from(CORPUS), st.sampled_from([str.upper, str.lower, str.title]), st.sampled_from(["", ".", "?", "!"])
)
def test_case_and_punctuation_mean_nothing(text, case, mark):
    mangled = GATE.decide(case(re.sub("[,.?!]", " ", text).replace("'", "")) + mark)
    assert mangled.summary() | {"heard": ""} == GATE.decide(text).summary() | {"heard": ""}


def _sample(expression, chance):
    match expression:
        case TextChunk(text=text):
            return text
        case Sequence(items=items):
            return " ".join(_sample(item, chance) for item in items)
        case Alternative(items=items):
            return _sample(chance.choice(items), chance)
        case RuleReference(rule_name=name):
            return _sample(parse_sentence(english.RULES[name]).expression, chance)
        case ListReference(list_name=slot):
            fillings = {
                "unit": "plex",
                "name": "plex",
                "units": "plexs",
                "host": "atlas",
                "hosts": "nass",
                "elsewhere": "atlas",
                "it": "it",
            }
            spans = {"period": "overnight", "duration": "two hours"}
            return (fillings | {"topic": "batteries", "remark": "odd"} | spans).get(slot, "")


def generated(chance, each):
    for label, group in templates(INTENTS).items():
        for template in group:
            expression = parse_sentence(template).expression
            yield from ((label.partition(":")[0], words(_sample(expression, chance))) for _ in range(each))


def test_no_sentence_of_the_grammar_reaches_two_handlers():
    grammar, handlers = Grammar(templates(INTENTS), english.RULES), {row.intent.name: row for row in TABLE}
    for name, sentence in generated(Random(1), 60):
        whole = [
            p
            for p in grammar.at(sentence, 0, SentenceSlots(sentence, GATE.names, ("helen",)))
            if p.end == len(sentence)
        ]
        assert name in {piece.label.partition(":")[0] for piece in whole}, sentence
        best = {handlers[piece.label.partition(":")[0]] for piece in whole if piece.cost == min(p.cost for p in whole)}
        assert len({(row.handle, row.intent.verb) for row in best}) == 1, sentence


@pytest.mark.parametrize(
    "negation", ["don't", "do not", "never", "please don't", "should I", "he said", "I'd rather you didn't"]
)
def test_no_order_of_the_grammar_survives_a_negation_or_a_question(negation):
    orders = [" ".join(sentence) for name, sentence in generated(Random(2), 25) if name in tuple(Verb)]
    assert [order for order in orders if proposal(GATE.decide(f"{negation} {order}"))] == []


@pytest.mark.parametrize(
    ("row", "example"),
    [(row, example) for row in TABLE for example in row.examples],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_every_example_reaches_its_own_handler(row, example):
    catalogue = Catalogue((Unit("plex", Systemd("plex"), allow=frozenset(Verb)),), (Host("atlas", "atlas"),))
    gate = Gate(INTENTS, catalogue)
    decision = gate.decide(example.format(unit="plex", host="atlas"), Context(subject=catalogue.units[0]))
    assert [request.intent for request in decision.requests] == [row.intent]
