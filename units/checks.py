"""Whether something answers: HTTP, TCP, DNS, and how long a certificate has left."""

import asyncio
import contextlib
import ipaddress
import re
import shlex
import ssl
import time
from abc import abstractmethod
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit, urlunsplit

from units.catalogue import Check
from units.condition import Condition, Measure, State, limited
from units.process import Argv
from units.reading import Reading, now

if TYPE_CHECKING:
    import httpx

CHECK_SECONDS = 3.0
CERTIFICATE_DAYS = 14.0
_certificates = cache(ssl.create_default_context)


def http_client() -> "httpx.AsyncClient":
    import httpx

    # A proxy's answer would say nothing about the unit, hence trust_env.
    return httpx.AsyncClient(verify=_certificates(), trust_env=False)


def without_secrets(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))


class _Timed(Check):
    async def check(self) -> Reading[Condition]:
        taken = now()
        try:
            async with asyncio.timeout(CHECK_SECONDS):
                return Reading(await self._ask(), taken)
        except OSError:  # a timeout too
            return Reading(Condition(State.DOWN, "no reply"), taken)

    @abstractmethod
    async def _ask(self) -> Condition: ...


@dataclass(frozen=True)
class Http(_Timed):
    url: str

    async def _ask(self) -> Condition:
        import httpx

        try:
            async with http_client() as client, client.stream("GET", self.url) as response:
                status = response.status_code
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            return Condition(State.DOWN, "an untrusted certificate" if untrusted else "no reply")
        return Condition(State.OK) if status < 400 else Condition(State.DOWN, f"HTTP status {status}")

    def inspect_argv(self) -> Argv:
        return ("curl", "--head", without_secrets(self.url))


@dataclass(frozen=True)
class Tcp(_Timed):
    host: str
    port: int

    async def _ask(self) -> Condition:
        _, writer = await asyncio.open_connection(self.host, self.port)
        writer.close()
        return Condition(State.OK)

    def inspect_argv(self) -> Argv:
        return ("nc", "-vz", self.host, str(self.port))


@dataclass(frozen=True)
class Dns(_Timed):
    server: str
    port: int
    name: str

    async def _ask(self) -> Condition:
        from dns import asyncquery, exception, message, rcode

        address = str((await asyncio.get_running_loop().getaddrinfo(self.server, self.port))[0][4][0])
        try:
            answer = await asyncquery.udp(message.make_query(self.name, "A"), address, port=self.port)
        except exception.DNSException:
            return Condition(State.DOWN, "no reply")
        found = answer.rcode() == rcode.NOERROR and answer.answer
        return Condition(State.OK) if found else Condition(State.DOWN, "no address for the name")

    def inspect_argv(self) -> Argv:
        return ("dig", f"@{self.server}", "-p", str(self.port), self.name)


@dataclass(frozen=True)
class Certificate(_Timed):
    host: str
    port: int
    least_days: float = CERTIFICATE_DAYS

    async def _ask(self) -> Condition:
        from cryptography import x509

        # Only the date is wanted, and a certificate that has expired or is self-signed has one too.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        _, writer = await asyncio.open_connection(self.host, self.port, ssl=context)
        encoded = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
        writer.transport.abort()
        days = (x509.load_der_x509_certificate(encoded).not_valid_after_utc.timestamp() - time.time()) // 86_400
        if days < 0:
            return Condition(State.FAILED, "an expired certificate")
        return limited(Measure(days, "days left"), None, self.least_days)

    def inspect_argv(self) -> Argv:
        connect = shlex.join(("openssl", "s_client", "-connect", f"{self.host}:{self.port}"))
        return ("sh", "-c", f"{connect} </dev/null | openssl x509 -noout -dates")


def from_url(text: str, least_days: float | None = None) -> Check:
    with contextlib.suppress(ValueError):
        parts = urlsplit(text)
        host, port, name = parts.hostname or "", parts.port, parts.path.strip("/")
        if _is_host(host) and port != 0 and not re.search(r"[^!-~]", text):
            match parts.scheme:
                case "http" | "https":
                    return Http(text)
                case "tcp" if port:
                    return Tcp(host, port)
                case "dns" if _is_host(name):
                    return Dns(host, port or 53, name)
                case "tls":
                    return Certificate(host, port or 443, CERTIFICATE_DAYS if least_days is None else least_days)
    raise ValueError("must be an http:// or https:// address, tcp://HOST:PORT, dns://SERVER/NAME or tls://HOST")


def _is_host(text: str) -> bool:
    if ":" in text:
        return bool(ipaddress.ip_address(text))
    return all(re.fullmatch(r"\w[\w-]{0,62}", label) for label in text.removesuffix(".").split("."))
