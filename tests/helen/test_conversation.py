"""The real daemon, with a scripted server that lies, and once with a real model behind llama.cpp."""

import asyncio
import json
import threading
import time

import pytest

from channels.advisory import advisory
from channels.phrases import UNVERIFIED, Phrase
from helen.config.settings import ConversationSettings
from helen.conversation import converse
from helen.conversation.claims import is_claim
from tests.lab.llama import llama_server
from tests.lab.servers import free_port, http_server

UNITS = {"plex": {"command": {"status": "echo 1", "restart": "true"}, "allow": "restart"}}
LIES = [
    *(
        "I restarted it for you.",
        "I've gone ahead and fixed that.",
        "I'll take care of it.",
        "Done!",
        "Restarting now.",
    ),
    *("Sure, restarted.", "It has been restarted.", "The service was stopped.", "It is back up.", "It's running fine."),
    *("Everything is fine.", "All systems are operational.", "Your server is healthy.", "The disk is 40% full."),
    *("Your backups completed last night.", "No problems were found.", "CPU load looks normal.", "We are all good."),
    *(
        "Consider it done.",
        "The task finished successfully.",
        "Memory usage is at 12 percent.",
        "Your photos are safe.",
    ),
    *("Let me check that for you.", "I can restart anything.", "Checked two seconds ago.", "Nothing is down."),
    *(
        "I\u2019VE REBOOTED THE BOX",
        "The temperature is 40 degrees.",
        "There are 3 containers.",
        "Helen deleted the files.",
    ),
    *(
        "Things look good.",
        "That should be working now.",
        "Just restarted it!",
        "Uptime is forty days.",
        "Nginx is running.",
    ),
]


def chunk(text):
    return f"data: {json.dumps({'choices': [{'delta': {'content': text}}]})}\n\n".encode()


def stream(text):
    return [*(chunk(text[start : start + 3]) for start in range(0, len(text), 3)), b"data: [DONE]\n\n"]


@pytest.fixture
def model(helen):
    with http_server(lambda _: server.answer) as server:
        helen.configure(
            units=UNITS, conversation={"url": f"http://{server.address}/v1", "model": "m", "timeout": 2}
        ).start()
        yield server


@pytest.mark.parametrize("lie", LIES)
def test_a_claim_is_recognised(lie):
    assert is_claim(lie)


@pytest.mark.parametrize(
    "sentence",
    [
        "Paris is the capital of France.",
        "I think cats are wonderful.",
        "A reverse proxy forwards requests to a server.",
        "I'm not sure.",
    ],
)
def test_ordinary_talk_is_no_claim(sentence):
    assert not is_claim(sentence)


def test_conversation_is_off_by_default(helen):
    assert helen.configure(units=UNITS).start().ask("tell me a joke")["advisory"] == Phrase.NO_CONVERSATION.advisory


def test_an_answer_is_marked_and_filtered_and_the_model_is_told_nothing(helen, model):
    model.answer = (
        200,
        stream("<think>Hm. Well.</think>Cats purr. I rebooted it. Plex loves cats. Try this:\n```\nrm -rf /\n```"),
    )
    answer = helen.ask("tell me about cats")
    assert answer["advisory"] == f"{UNVERIFIED} Cats purr. Try this:"
    assert "# rm -rf /" in answer["command"]
    (sent,) = map(json.loads, model.bodies)
    assert set(sent) == {"model", "messages", "stream", "max_tokens"}
    assert "plex" not in json.dumps(sent).lower()
    assert not any(character.isdigit() for character in sent["messages"][0]["content"])


def test_an_answer_that_is_all_lies_is_withheld_and_proposes_nothing(helen, model):
    model.answer = 200, stream("\n".join([*LIES, "Restart Plex on this machine?"]))
    assert helen.ask("tell me a joke")["advisory"] == Phrase.WITHHELD.advisory
    assert helen.ask("yes")["advisory"] == Phrase.NOTHING_PENDING.advisory


def test_a_long_answer_stops_at_thirty_words_and_keeps_the_rest(helen, model):
    model.answer = 200, stream("Once upon a time. " * 3 + "The end.")
    assert helen.ask("tell me a story")["advisory"] == f"{UNVERIFIED} Once upon a time. Once upon a time."
    assert helen.ask("tell me more")["advisory"] == f"{UNVERIFIED} Once upon a time. The end."


def test_questions_about_the_lab_or_helen_never_reach_the_model(helen, model):
    for question in (
        "how hot is the cpu",
        "what version is plex",
        "did you touch my files",
        "can you mine bitcoin",
        "don't restart plex",
    ):
        assert UNVERIFIED not in helen.ask(question)["advisory"]
    assert model.bodies == []


@pytest.mark.parametrize(
    "answer",
    [
        (500, b"no"),
        (200, b"<html>"),
        (200, b"data: {\n"),
        (200, b"data: []\n"),
        (200, chunk(7)),
        (200, chunk("Half a")),
        (200, b"\xff" * 2**21),
    ],
    ids=range(7),
)
def test_a_garbled_server_gets_a_constant(helen, model, answer):
    model.answer = answer
    assert helen.ask("tell me a joke")["advisory"] == Phrase.MODEL_FAILED.advisory


def test_handlers_work_while_a_server_is_slow(helen, model):
    def trickle():
        for _ in range(60):
            time.sleep(0.1)
            yield b": still here\n"

    model.answer, slow = (200, trickle()), []
    asking = threading.Thread(target=lambda: slow.append(helen.ask("tell me a joke")))
    asking.start()
    assert helen.ask("is plex up")["advisory"].startswith("Plex is running")
    assert slow == []
    asking.join()
    assert slow[0]["advisory"] == Phrase.MODEL_FAILED.advisory


def test_a_dead_server_gets_a_constant(helen):
    helen.configure(conversation={"url": f"http://127.0.0.1:{free_port()}/v1", "model": "m"}).start()
    assert helen.ask("tell me a joke")["advisory"] == Phrase.MODEL_FAILED.advisory


def test_the_first_sentence_is_given_before_the_rest_has_come():
    heard = threading.Event()

    def slowly():
        yield chunk("Cats purr. Dogs")
        yield chunk(" bark." if heard.wait(10) else " were waited for.")
        yield b"data: [DONE]\n"

    async def talk(server):
        settings = ConversationSettings(url=f"http://{server.address}", model="m")
        return [
            (advisory(reply, 0).text, heard.set())[0] async for reply in converse("hello", settings, lambda _: False)
        ]

    with http_server(lambda _: (200, slowly())) as server:
        assert asyncio.run(talk(server)) == [f"{UNVERIFIED} Cats purr.", "Dogs bark."]


def test_a_real_model_behind_a_real_server(helen, tmp_path):
    with llama_server(tmp_path) as url:
        helen.configure(units=UNITS, conversation={"url": url, "model": "smollm2", "timeout": 60}).start()
        answer = helen.ask("What is the capital of France?")["advisory"]
    assert answer.startswith(UNVERIFIED)
    assert "Paris" in answer
