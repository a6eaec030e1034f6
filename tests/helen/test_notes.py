import os
import time

import pytest

RUNBOOK = """\
# UPS

The UPS holds the rack for twelve minutes. Check its charge with `upsc ups`.

```sh
# a comment, and no heading
upscmd ups test.battery.start
```

# Router

The router's password is in the safe.
"""


@pytest.fixture
def notes(helen, tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    helen.configure(notes=str(folder)).start()
    return folder


@pytest.mark.parametrize(
    "saved", [RUNBOOK.encode(), RUNBOOK.replace("\n", "\r\n").encode("utf-8-sig")], ids=["plain", "windows"]
)
def test_the_best_passage_is_quoted_with_its_file_and_age_and_its_commands_only_shown(helen, notes, saved):
    (notes / "power.md").write_bytes(saved)
    os.utime(notes / "power.md", (0, time.time() - 3 * 86400))
    answer = helen.ask("What do my notes say about the UPS?")
    assert answer["advisory"] == (
        "Your note power, changed three days ago, says: "
        "The UPS holds the rack for twelve minutes. Check its charge with what is on screen."
    )
    assert answer["telemetry"] == "note · power.md · 3d ago"
    assert answer["command"].endswith("upsc ups\n# a comment, and no heading\nupscmd ups test.battery.start")


def test_edits_and_deletions_are_seen(helen, notes):
    (notes / "a.md").write_text("The key is under the mat.")
    assert "under the mat" in helen.ask("search my notes for keys")["advisory"]
    (notes / "a.md").write_text("The key is in the drawer.")
    assert "in the drawer" in helen.ask("search my notes for keys")["advisory"]
    (notes / "a.md").unlink()
    assert helen.ask("search my notes for keys")["advisory"] == "The notes folder has no notes that I can read."


def test_skipped_files_are_reported_and_search_syntax_is_only_text(helen, notes):
    (notes / "good.md").write_text("Nothing of note.")
    (notes / "old.md").write_bytes("caf\xe9".encode("latin-1"))
    (notes / "scan.pdf").write_bytes(b"%PDF")
    answer = helen.ask('what do my notes say about "zebra* NEAR(file:')
    assert (
        answer["advisory"]
        == "I searched one note and found nothing on that. I had to skip two files, listed on screen."
    )
    assert answer["command"] == "# skipped old.md: not UTF-8 text\n# skipped scan.pdf: not a Markdown file"
