"""Wake-on-LAN."""

import socket

from units.catalogue import Host


def send_magic_packet(host: Host) -> None:
    """Nothing answers one, so sending it is no evidence that the host woke."""
    assert host.mac
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as channel:
        channel.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        channel.sendto(b"\xff" * 6 + host.mac * 16, host.broadcast)
