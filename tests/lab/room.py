"""A private PulseAudio. What is played to `room` is the microphone, and `speaker` is recorded."""

import os
import subprocess
import tempfile
import threading
import time
from bisect import bisect_left
from contextlib import ExitStack, contextmanager
from ctypes.util import find_library
from pathlib import Path

import numpy as np
import soundfile

from channels.sound import RATE
from tests.lab import MissingPartError, need, until

_RAW = ["--raw", "--format=float32le", f"--rate={RATE}", "--channels=1"]
BLOCK_SECONDS = 0.01
_BLOCK = int(RATE * BLOCK_SECONDS)


class Recorder:
    """Keeps all that a sink plays, with the time at which each block of it arrived."""

    def __init__(self, process):
        self.blocks, self.times, self._loud = [], [], []
        # A descriptor of its own, since the process's is closed when the room is.
        threading.Thread(target=self._run, args=(os.dup(process.stdout.fileno()),), daemon=True).start()

    def _run(self, descriptor):
        with os.fdopen(descriptor, "rb") as stream:
            while len(data := stream.read(_BLOCK * 4)) == _BLOCK * 4:
                self.times.append(time.monotonic())
                self.blocks.append(np.frombuffer(data, np.float32))
                if self.blocks[-1].max() > 0.01:
                    self._loud.append(len(self.blocks) - 1)

    def mark(self):
        return len(self.blocks)

    def since(self, mark):
        return np.concatenate([np.zeros(0, np.float32), *self.blocks[mark:]])

    def loud(self, mark):
        return self._loud[bisect_left(self._loud, mark) :]

    def wait_for_quiet(self, mark, seconds=0.8, patience=30):
        """Everything since the mark, once there has been sound and then this much silence."""
        until(lambda: (loud := self.loud(mark)) and self.mark() - loud[-1] > seconds * RATE / _BLOCK, patience)
        return self.since(mark)


class Room:
    def __init__(self, environment, stack, server):
        self.environment, self._stack, self.server = environment, stack, server
        self.speaker = self.record("speaker")

    def _start(self, argv, **options):
        process = self._stack.enter_context(subprocess.Popen(argv, env=os.environ | self.environment, **options))
        self._stack.callback(process.kill)
        return process

    def record(self, sink):
        return Recorder(
            self._start(["parec", "-d", f"{sink}.monitor", "--latency-msec=20", *_RAW], stdout=subprocess.PIPE)
        )

    def say(self, samples):
        # From a file: on a pipe that has closed, pacat spins and takes a core from Helen just as she needs it.
        with tempfile.NamedTemporaryFile(suffix=".wav") as file:
            soundfile.write(file.name, samples, RATE)
            argv = ["paplay", "-d", "room", "--latency-msec=100", file.name]
            subprocess.run(argv, env=os.environ | self.environment, check=True)

    def hiss(self):
        """A null sink's silence is all zeros, which is how a dead microphone sounds. This makes it a living room."""
        file = Path(self.environment["PULSE_COOKIE"]).with_name("hiss.wav")
        soundfile.write(file, np.random.default_rng(0).normal(0, 0.0003, 180 * RATE), RATE)
        return self._start(["paplay", "-d", "room", "--latency-msec=100", file])

    def loop_speaker(self, late_seconds, distort=lambda sound: sound):
        """Plays the speaker into the room from now on, as a real one does."""
        player = self._start(["pacat", "-d", "room", "--latency-msec=150", *_RAW], stdin=subprocess.PIPE, bufsize=0)

        def copy(next_block=self.speaker.mark()):  # noqa: B008
            behind = int(max(late_seconds - 0.15, 0) * RATE / _BLOCK)
            try:
                while player.poll() is None:
                    if self.speaker.mark() - next_block > behind:
                        player.stdin.write(distort(self.speaker.blocks[next_block]).astype(np.float32).tobytes())
                        next_block += 1
                    else:
                        time.sleep(0.005)
            except (OSError, ValueError):
                pass

        threading.Thread(target=copy, daemon=True).start()


class Server:
    def __init__(self, argv, folder, environment):
        self._argv, self._folder, self._environment, self.process = argv, folder, environment, None

    def start(self):
        home = {"HOME": self._folder, "XDG_RUNTIME_DIR": self._folder}
        home["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={self._folder}/none"
        self.process = subprocess.Popen(self._argv, env=home, stderr=subprocess.DEVNULL)
        ready, environment = ["pactl", "set-default-sink", "speaker"], os.environ | self._environment
        until(lambda: not subprocess.run(ready, env=environment, capture_output=True, check=False).returncode)

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def room(rate=48_000, channels=1):
    server = need("pulseaudio", "pulseaudio")
    need("pactl", "pulseaudio-utils")
    if not find_library("portaudio"):
        raise MissingPartError("needs PortAudio: install the package libportaudio2")
    if not [*Path("/usr").glob("lib*/**/alsa-lib/libasound_module_pcm_pulse.so")]:
        raise MissingPartError("needs ALSA's PulseAudio plug-in: install the package libasound2-plugins")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        # ALSA is given these devices alone, so that no test can reach a real microphone or speaker.
        Path(folder, "asound.conf").write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
        environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_COOKIE": f"{folder}/cookie",
            "PULSE_SOURCE": "room.monitor",
            "PULSE_SINK": "speaker",
            "ALSA_CONFIG_PATH": f"{folder}/asound.conf",
        }
        # Without norewinds, a stream can take two seconds to start.
        sinks = [
            f"module-null-sink sink_name={name} rate={rate} channels={channels} norewinds=1"
            for name in ("room", "speaker")
        ]
        modules = [f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1", *sinks]
        argv = [server, "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        started = Server([*argv, *(f"--load={module}" for module in modules)], folder, environment)
        stack.callback(started.kill)
        started.start()
        yield Room(environment, stack, started)
