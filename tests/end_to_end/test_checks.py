"""Checks against real sockets, and queries against a real Prometheus and node exporter."""

import re
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import dns.message
import dns.rrset
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.lab import need
from tests.lab.daemon import AGE
from tests.lab.servers import answers, free_port, http_server, program, prometheus


@contextmanager
def serving(sort, serve):
    def loop():
        while listener.fileno() >= 0:
            with suppress(OSError):
                serve(listener)

    with socket.socket(type=sort) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(0.2)
        if sort == socket.SOCK_STREAM:
            listener.listen()
        threading.Thread(target=loop, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


def tls_server(folder, days):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=lab")
    dates = (datetime.now(UTC) + timedelta(offset) for offset in (-400, days + 0.5))
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "pem").write_bytes(
        certificate.public_bytes(pem) + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "pem")
    return serving(
        socket.SOCK_STREAM, lambda listener: context.wrap_socket(listener.accept()[0], server_side=True).close()
    )


def resolve(listener):
    packet, sender = listener.recvfrom(512)
    reply = dns.message.make_response(dns.message.from_wire(packet))
    if str(name := reply.question[0].name) == "nas.lan.":
        reply.answer.append(dns.rrset.from_text(name, 60, "IN", "A", "127.0.0.2"))
    listener.sendto(reply.to_wire(), sender)


def test_http_tcp_and_dns_checks(helen):
    with http_server(lambda _: (503, b"")) as web, serving(socket.SOCK_DGRAM, resolve) as resolver:
        checks = {"port": f"tcp://{web.address}", "closed": f"tcp://127.0.0.1:{free_port()}"}
        checks |= {"resolver": f"dns://{resolver}/nas.lan", "lookup": f"dns://{resolver}/other.lan"}
        units = {name: {"check": url} for name, url in checks.items()}
        units["site"] = {"check": f"http://me:hunter2@{web.address}/?key=hunter2"}
        units["app"] = {"command": {"status": "echo 1"}, "health": checks["closed"]}
        helen.configure(units=units).start()
        helen.says("is the port up", f"Port is answering, {AGE}.")
        helen.says("is closed up", f"Closed is not answering, with no reply, {AGE}.")
        helen.says("is the resolver up", f"Resolver is answering, {AGE}.")
        helen.says("is lookup ok", f"Lookup is not answering, with no address for the name, {AGE}.")
        helen.says("is app ok", f"App is running but not answering, with no reply, {AGE}.")
        assert "hunter2" not in str(
            helen.says("is the site up", f"Site is not answering, with HTTP status 503, {AGE}.")
        )
        assert helen.ask("restart the site")["route"] == "never"


@pytest.mark.parametrize(
    ("days", "said"),
    [
        (60, "has 60 days left"),
        (3, "has 3 days left, under its limit"),
        (-2, "has failed, with an expired certificate"),
    ],
)
def test_a_certificates_days_are_counted(helen, tmp_path, days, said):
    with tls_server(tmp_path, days) as address:
        helen.configure(units={"certificate": {"check": f"tls://{address}"}, "site": {"check": f"https://{address}"}})
        helen.start().says("when does the certificate expire", f"Certificate {said}, {AGE}.")
        helen.says("is the site up", f"Site is not answering, with an untrusted certificate, {AGE}.")


def test_a_query_has_its_unit_its_limit_and_no_value_once_the_exporter_stops(helen, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    argv = [need("prometheus-node-exporter", "prometheus-node-exporter"), f"--web.listen-address={address}"]
    argv += ["--collector.disable-defaults", "--collector.meminfo", "--collector.cpu"]
    units = {
        "fitted memory": {"prometheus": "node_memory_MemTotal_bytes", "unit": "bytes"},
        "peak": {
            "prometheus": "100 * max_over_time(node_memory_MemTotal_bytes[1h]) / 2^99 + 95",
            "unit": "%",
            "above": 90,
        },
        "many": {"prometheus": "node_cpu_seconds_total"},
    }
    with (
        program(argv, tmp_path / "exporter.log", answers(f"http://{address}/metrics")) as exporter,
        prometheus(tmp_path, ("node", address)) as url,
    ):
        helen.configure(prometheus={"url": url}, units=units).start()
        told = helen.says("what is the fitted memory", rf"Fitted memory is [\d.]+ gigabytes, {AGE}.", 30)["advisory"]
        kilobytes = int(re.search(r"\d+", Path("/proc/meminfo").read_text())[0])
        assert abs(float(re.search(r"[\d.]+", told)[0]) - kilobytes / 2**20) <= 0.5
        helen.says("what's the peak", f"Peak is 95 percent, over its limit, {AGE}, computed, not measured.")
        helen.says("is many ok", f"Many is in an unknown state, because the query gives several series, {AGE}.")
        exporter.kill()
        for name in ("fitted memory", "peak"):
            helen.says(f"what is the {name}", ".* is in an unknown state, because Prometheus has no current sample, .*")
    helen.says("what's the peak", ".* because Prometheus did not answer, .*")


def test_a_query_is_as_old_as_its_sample(helen, tmp_path):
    sampled = datetime.now(UTC).timestamp() - 200
    units = {"battery": {"prometheus": "charge"}, "patient": {"prometheus": "charge + 0", "max_age": "10m"}}
    page = f"charge 88 {sampled * 1000:.0f}\n".encode()
    with http_server(lambda _: (200, page)) as device, prometheus(tmp_path, ("ups", device.address)) as url:
        helen.configure(prometheus={"url": url}, units=units).start()
        helen.says(
            "what is the patient", "Patient is 88, checked (three|four) minutes ago, computed, not measured.", 30
        )
        helen.says("what is the battery", "Battery is in an unknown state, last checked (three|four) minutes ago.")
