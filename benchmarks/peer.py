"""Home Assistant's voice services, in an environment of their own, on Helen's models."""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import soundfile

from benchmarks.material import WORK
from channels.sound import RATE
from helen import models
from helen.hearing.whisper.model import default_threads
from tests.lab import until

# faster-whisper 1.2.1 cannot open a file with av 19.2.
PACKAGES = ("wyoming-faster-whisper==3.8.1", "wyoming-piper==2.5.2", "av==18.1.1")
SILENCE_WAIT = {"default": 0.7, "tuned": 0.25}
_OPTIONS = {"default": [], "tuned": ["--beam-size", "1"]}


def _python():
    python = WORK / "peer/bin/python"
    if not (WORK / "peer/ready").exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / "peer"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
        (WORK / "peer/ready").touch()
    return python


@contextmanager
def peer(names, settings):
    """Gives ask(setting, clip, answer), which returns the transcript and the seconds that each service took."""
    python, voice = _python(), models.voice(models.DEFAULT_VOICE)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:

        def start(*argv, **options):
            process = stack.enter_context(subprocess.Popen([python, *map(str, argv)], **options))
            stack.callback(process.terminate)
            return process

        def serve(name, *argv):
            start("-m", *argv, "--uri", f"unix://{folder}/{name}", "--data-dir", folder, stderr=subprocess.DEVNULL)
            until(Path(folder, name).exists, 120)

        whisper = ["--model", models.whisper(models.DEFAULT_WHISPER), "--language", "en", "--compute-type", "int8"]
        # Its own default of four threads would slow it down on fewer cores.
        whisper += [
            "--cpu-threads",
            default_threads(),
            "--initial-prompt",
            f"{', '.join(names)}.",
            "--local-files-only",
        ]
        for setting in settings:
            serve(setting, "wyoming_faster_whisper", *whisper, *_OPTIONS[setting])
        for file in (voice, Path(f"{voice}.json")):
            Path(folder, file.name).symlink_to(file)
        serve("piper", "wyoming_piper", "--voice", voice.stem)
        client = start(
            Path(__file__).with_name("peer_client.py"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

        def ask(setting, clip, answer=None):
            soundfile.write(f"{folder}/clip.wav", clip, RATE)
            print(
                json.dumps([f"{folder}/{setting}", f"{folder}/clip.wav", f"{folder}/piper", answer]),
                file=client.stdin,
                flush=True,
            )
            return json.loads(client.stdout.readline())

        yield ask
