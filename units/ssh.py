"""One multiplexed OpenSSH connection to a host, and what is known of the host from it."""

import asyncio
import re
import shlex
import shutil
import socket
import tempfile
from dataclasses import replace
from pathlib import Path

from units import child
from units.catalogue import Host
from units.process import Argv, Ran
from units.reading import Reading, now

FENCE_MARK = "helen-fence"
"""A fence opens its error output with this, its digest, and whether it let the command through."""
FENCED_OUT = "the fence is out of date"
_FENCE_LINE = re.compile(rf"^{FENCE_MARK} (\w+) (allows|refuses)\n", re.MULTILINE)
_SSH_FAILED = 255
_CONNECT_SECONDS = 8.0
_QUEUE_SECONDS = 10.0
_SESSIONS = 8
"""sshd allows ten on one connection."""
_ALWAYS = (
    *("-Tax", "-oBatchMode=yes", "-oStrictHostKeyChecking=yes"),
    *("-oClearAllForwardings=yes", "-oRemoteCommand=none", "-oPermitLocalCommand=no"),
)
# A connection that outlives a killed Helen closes itself once it has been idle.
_MASTER = ("-fN", "-oControlMaster=yes", "-oControlPersist=90", "-oConnectTimeout=5")
_KEEPALIVE = ("-oServerAliveInterval=5", "-oServerAliveCountMax=2")
# Left alone, ssh would open a connection of its own when it cannot share.
_SHARED = ("-oControlMaster=no", "-oProxyCommand=false")
_CAUSES = {
    "Host key verification failed": "its host key is new or changed",
    "Permission denied": "it refused my key",
    "Could not resolve": "its name does not resolve",
}


class Connection:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._socket: Path | None = None
        self._opening: asyncio.Task[Ran] | None = None
        self._sessions = asyncio.Semaphore(_SESSIONS)
        self.seen: float | None = None
        """When a command last came back."""
        self.failure: Reading[Ran] | None = None
        """Why there is no connection."""
        self.fence: str | None = None
        """The digest of the fence that the last command met."""

    async def run(self, argv: Argv, timeout_seconds: float) -> Ran:
        if not self._is_open():
            if self._opening is None or self._opening.done():
                self._opening = asyncio.create_task(self._open())
            if (opened := await asyncio.shield(self._opening)).status != 0:
                return opened
        try:
            await asyncio.wait_for(self._sessions.acquire(), _QUEUE_SECONDS)
        except TimeoutError:
            return Ran(None, trouble="other commands filled the connection", began=False)
        try:
            ran = await child.run(self._ssh(_SHARED, shlex.join(argv)), timeout_seconds)
        finally:
            self._sessions.release()
        if ran.status == _SSH_FAILED:
            ran = replace(ran, status=None, trouble="the connection was lost")
            self.failure = self.failure if self._is_open() else Reading(ran, now())
            return ran
        if ran.status is None:
            return ran
        fence = _FENCE_LINE.search(ran.stderr)
        self.seen, self.fence = now(), fence[1] if fence else None
        if fence and fence[2] == "refuses":
            return Ran(None, trouble=FENCED_OUT, began=False)
        return replace(ran, stderr=_FENCE_LINE.sub("", ran.stderr, 1))

    async def close(self) -> None:
        if self._opening:
            self._opening.cancel()
            await asyncio.wait([self._opening])
        if self._is_open():
            await child.run(self._ssh(("-Oexit",)), 0.5)
        self._forget()

    def _ssh(self, options: Argv, *command: str) -> Argv:
        assert self._host.ssh
        # An agent's keys would be offered first, and one of those may not be fenced.
        key = ("-i", self._host.key, "-oIdentitiesOnly=yes", "-oIdentityAgent=none") if self._host.key else ()
        return ("ssh", *_ALWAYS, *options, *key, "-S", str(self._socket), "--", self._host.ssh, *command)

    def _is_open(self) -> bool:
        with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM | socket.SOCK_NONBLOCK) as probe:
            return self._socket is not None and probe.connect_ex(str(self._socket)) == 0

    def _forget(self) -> None:
        if self._socket:
            shutil.rmtree(self._socket.parent, ignore_errors=True)
            self._socket = None

    async def _open(self) -> Ran:
        self._forget()
        began = now()
        try:
            self._socket = Path(tempfile.mkdtemp(prefix="helen-", dir=_short_folder()), "ssh")
        except OSError as error:
            ran = Ran(None, stderr=str(error))
        else:
            ran = await child.run(self._ssh((*_MASTER, *_KEEPALIVE)), _CONNECT_SECONDS)
        if ran.status == 0:
            self.failure = None
            return ran
        cause = next((cause for text, cause in _CAUSES.items() if text in ran.stderr), "the connection failed")
        self.failure = Reading(Ran(None, stderr=ran.stderr, trouble=cause, began=False), began)
        return self.failure.value


def _short_folder() -> str:
    """A socket's path is limited to 108 bytes, which $TMPDIR may not leave room for. This one is on no disk."""
    return "/dev/shm" if Path("/dev/shm").is_dir() else "/tmp"
