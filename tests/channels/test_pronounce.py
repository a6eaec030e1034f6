import pytest

from channels.pronounce import clauses, pronounce
from channels.shell import separate


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("at 7:00", "at 7 o'clock"),
        ("at 19:05", "at 19 oh 5"),
        ("It is 2:30 PM.", "It is 2 30 PM."),
        ("512 MiB and 1GB", "512 megabytes and 1 gigabyte"),
        ("for 5m, or 1h30m", "for 5 minutes, or 1 hour 30 minutes"),
        ("< 10%", "less than 10 percent"),
        ("nginx on k3s", "engine X on K three S"),
        ("[[hello]]", "hello"),
    ],
)
def test_text_is_rewritten_as_a_person_would_say_it(written, said):
    assert pronounce(written) == said


def test_the_age_is_a_clause_of_its_own_so_that_the_rest_can_be_cached():
    assert clauses("Plex is running, checked just now.") == ["Plex is running,", "checked just now."]


@pytest.mark.parametrize(
    ("text", "prose", "commands"),
    [
        ("Run `ls -la` first.", "Run what is on screen first.", ["ls -la"]),
        ("Do this:\n```sh\nzpool scrub tank\n```\nThen wait.", "Do this: Then wait.", ["zpool scrub tank"]),
        ("$ frobnicate now", "", ["frobnicate now"]),
        ("    upsc ups", "", ["upsc ups"]),
        ("Just type sudo reboot.", "Just type what is on screen.", ["sudo reboot"]),
        ("Try ncdu -x /var", "Try what is on screen.", ["ncdu -x /var"]),
        ("The cat will find a **free** [seat](http://a.invalid).", "The cat will find a free seat.", []),
    ],
)
def test_commands_are_taken_out_of_prose(text, prose, commands):
    assert separate(text) == (prose, commands)
