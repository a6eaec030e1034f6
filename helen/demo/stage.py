"""A room with no sound card: a microphone that is handed recordings, and a speaker that only counts."""

import queue

from channels.sound import Samples, silence


class ScriptedMicrophone:
    def __init__(self) -> None:
        self._waiting: queue.Queue[Samples] = queue.Queue()
        self._reading = False

    def play(self, sound: Samples) -> None:
        """Returns once the listener has dealt with it."""
        self._waiting.put(sound)
        self._waiting.join()

    def open(self) -> None:
        pass

    def is_blank(self) -> bool:
        return False

    def read(self, eager: bool) -> Samples:
        self.close()
        try:
            sound = self._waiting.get(timeout=0.1)
        except queue.Empty:
            return silence(0)
        self._reading = True
        return sound

    def close(self) -> None:
        if self._reading:
            self._reading = False
            self._waiting.task_done()


class SilentOutput:
    def __init__(self) -> None:
        self.seconds = 0.0

    def play(self, samples: Samples, rate: int, speech: bool = True) -> None:
        self.seconds += len(samples) / rate

    def open(self) -> None:
        pass

    async def finish(self) -> None:
        pass

    hush = close = open
