"""systemd's readiness protocol: a datagram to $NOTIFY_SOCKET."""

import contextlib
import os
import socket


def notify(**fields: object) -> None:
    if target := os.environ.get("NOTIFY_SOCKET"):
        message = "\n".join(f"{name.upper()}={value}" for name, value in fields.items())
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, contextlib.suppress(OSError):
            channel.sendto(message.encode(), socket.MSG_DONTWAIT, f"\0{target[1:]}" if target[0] == "@" else target)
