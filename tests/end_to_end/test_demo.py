import os
import pty
import re
import subprocess

from channels.phrases import Phrase
from tests.lab import until
from tests.lab.daemon import HELEN
from tests.lab.process import titled
from tests.lab.servers import get


def practice_processes(folder):
    return titled(re.escape(f"{folder}/helen-demo-".encode()))


def without_sound(helen):
    """An import of sounddevice fails as it does where libportaudio2 is missing."""
    (helen.folder / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    helen.environment |= {"PYTHONPATH": str(helen.folder), "TMPDIR": str(helen.folder)}


def test_the_demo_plays_its_script_and_leaves_nothing_behind(helen):
    without_sound(helen)
    ran = helen.run("demo", stdin=subprocess.DEVNULL, timeout=600)
    assert ran.returncode == 0, ran.stderr
    glances = [re.sub(r" · \d+s ago", "", line) for line in re.findall(r"telemetry +(.*)", ran.stdout)]
    attempt = [f"restart photo library · {step}" for step in ("CONFIRM?", "UNDER WAY", "FAILED")]
    assert glances == [
        "light display · RUNNING",
        *(f"restart light display · {step}" for step in ("CONFIRM?", "UNDER WAY", "VERIFIED")),
        *[Phrase.NEVER.telemetry] * 2,
        *attempt * 2,
        "restart photo library · STOPPED · 2 attempts within 30m",
    ]
    assert practice_processes(helen.folder) == []
    assert list(helen.folder.glob("helen-demo-*")) == []


def test_at_a_terminal_the_demo_stays_open_and_even_a_kill_leaves_no_process(helen):
    without_sound(helen)
    ours, its = pty.openpty()
    with (
        subprocess.Popen([HELEN, "demo"], env=helen.environment, stdin=its, stdout=its) as demo,
        os.fdopen(ours, "r+b", 0) as screen,
    ):
        os.close(its)

        def expect(text, seen=b""):
            while text not in seen:
                seen += screen.read(4096)
            return seen

        try:
            wall = re.search(rb"wall is at (\S+)", expect(b"Loading"))[1].decode()
            assert 'unit="photo library"' in get(f"{wall}metrics").text
            for prompt, typed in ((b"Your turn", b"run the backup\n"), (b"Run backup on this machine?", b"yes\n")):
                expect(prompt)
                screen.write(typed)
            expect(b"Backup has finished")
            assert practice_processes(helen.folder)
        finally:
            demo.kill()
    until(lambda: not practice_processes(helen.folder))
