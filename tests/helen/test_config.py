import re
from contextlib import suppress
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from helen import config
from helen.config.schema import json_schema
from helen.errors import ConfigError
from units.catalogue import Verb

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "config/helen.yaml"
WEB = "units:\n  web:\n    systemd: web\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "helen.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return config.read(tmp_path / "helen.yaml")

    return read


@pytest.mark.parametrize(
    "save",
    [
        lambda t: t.encode("utf-8-sig"),
        lambda t: t.encode("utf-16"),
        lambda t: t.replace("\n", "\r\n"),
        lambda t: f"---\n{t}...\n",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, save):
    assert read(save(EXAMPLE.read_text())) == config.read(EXAMPLE)


@pytest.mark.parametrize("text", ["", "# nothing yet\n", "units:\n", "units:\nwake:\nalerts:\n"])
def test_an_empty_file_is_an_empty_lab(read, text):
    assert read(text).catalogue().units == ()


def test_values_mean_what_the_writer_meant(read):
    loaded = read(
        "units:\n  no: {systemd: a, allow: Restart, aliases: on, settle: 1m 30s}\n  007:"
        " {systemd: b, settle: 300}\nreports: {at: 7:00}"
    )
    first, second = loaded.catalogue()
    assert (first.name, first.allow, first.aliases, first.settle_seconds) == ("no", {Verb.RESTART}, ("on",), 90)
    assert (second.name, second.allow, second.settle_seconds, loaded.reports.at) == ("007", set(), 300, ("7:00",))


def test_accents_mean_the_same_however_they_are_composed(read):
    with pytest.raises(ConfigError, match="already names"):
        read("units:\n  caf\u00e9: {systemd: a}\n  cafe\u0301: {systemd: b}")


def documented():
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    blocks = (block for page in pages for block in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL))
    return [EXAMPLE.read_text(), *(block for block in blocks if "scrape_configs" not in block)]


@pytest.mark.parametrize(
    "text",
    [
        *documented(),
        "",
        "units:\nwake:",
        f"{WEB}    allow: Restart\n    settle: 300\n    aliases: on\nreports: {{at: 7:00}}",
    ],
    ids=lambda text: text[:16],
)
def test_the_reader_and_the_schema_both_take_every_example(read, text):
    read(text)
    jsonschema.validate(yaml.safe_load(text), json_schema())


@pytest.mark.parametrize(
    "text", [f"{WEB}    alow: [stop]", f"{WEB}    allow: [delete]", f"{WEB}    allow: delete", "wal: {}"]
)
def test_the_schema_rejects_unknown_keys_and_verbs(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), json_schema())


def test_anchors_can_share_settings(read):
    loaded = read("units:\n  a: &usual {systemd: a, allow: [restart]}\n  b: {<<: *usual, systemd: b}\n")
    assert (loaded.units["b"].systemd, loaded.units["b"].allow) == ("b.service", (Verb.RESTART,))


def test_paths_are_relative_to_the_file(read, tmp_path):
    assert read("notes: runbooks").notes == tmp_path / "runbooks"


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        (f"{WEB}    alow: [restart]", 4, "Did you mean `allow`?"),
        (f"{WEB}    allow:\n      - restart\n      - delete", 6, "'restart', 'start', 'stop' or 'run', not `delete`"),
        (f"{WEB}    allow: []\n    allow: [stop]", 5, "already set on line 4"),
        (f"{WEB}    host: atlsa\nhosts: {{atlas: {{ssh: a}}}}", 4, "Did you mean `atlas`?"),
        (f"{WEB}  other:\n    systemd: x\n    aliases: [Web]", 6, "already names `web`"),
        (f"{WEB}    settle: soon", 4, "3s, 5m"),
        (f"{WEB}    health: localhost:80", 4, "http://"),
        (f"{WEB}\tallow: [stop]", 4, "Use spaces"),
        (f"{WEB}    cost: Note: it hurts", 4, "quote any text"),
        (f"{WEB}    scope:\u00a0user\n    cost: x", 5, "non-breaking spaces"),
        (f"{WEB}    confirm: false", 4, "is not a setting"),
        (f"{WEB}    cost: caf\xe9".encode("latin-1"), 4, "Save the file as UTF-8"),
        ("units:\n  web:\n", 2, "systemd: jellyfin.service"),
        ("units:\n  web: {systemd: 'web*'}", 2, "no glob"),
        ("units:\n  web:\n    command: {status: x}\n    allow: [stop]", 4, "add a `stop:` command"),
        ("units:\n  web:\n    command:\n      status: ps | grep web", 4, "[sh, -c,"),
        ("hosts:\n  atlas: {ssh: -oProxyCommand=x}", 2, "destination for ssh"),
        ("units:\n  web: {docker: --all}", 2, "no glob or option"),
        ("units:\n  web: {kubernetes: pod/x}", 2, "deployment/NAME"),
        ("units:\n  web:\n    kubernetes: ds/x\n    allow: stop", 4, "this kind of unit can't do"),
        ("units:\n  web:\n    docker: x\n    every: 1d", 4, "has no meaning beside `docker:`"),
        ("units:\n  web: {systemd: rescue.target}", 2, "power or rescue"),
        ("units:\n  web:\n    command: {status: x, restart: sudo /sbin/reboot -f}", 3, "reboot or power off"),
        ("units:\n  web:\n    command: {status: x, stop: systemctl isolate rescue.target}", 3, "reboot or power off"),
        ("units:\n  me:\n    systemd: helen\n    allow: stop", 4, "never stops herself"),
        ("units:\n  web: {check: 'tcp://nas'}", 2, "tcp://HOST:PORT"),
        ("units:\n  web: {prometheus: up}", 2, "prometheus: {url"),
        ("units:\n  web: {prometheus: 'sum('}", 2, "is not PromQL"),
        ("units:\n  web: {prometheus: vector(1)}", 2, "no age"),
        ("hosts:\n  pc: {mac: 1234}", 2, "MAC address"),
        ("wall:\n  listen: 0.0.0.0:8750", 2, "add a `token:`"),
        ("reports:\n  at:\n    - 7:00\n    - 25:00", 4, "not a time of day"),
        ("poll: 5m", 1, "from 1 to 30 seconds"),
        ("timezone: Europe/Atlantis", 1, "list-timezones"),
        ("wake:\n  phrase: hey jarvis", 2, "helen wake train"),
        ("- a list", 1, "key: value"),
        ("a: " + "[" * 5000, 1, "deeper than"),
        ("a: &a [*a]", 1, "aliases expand"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_an_error_names_the_file_the_line_and_the_fix(read, tmp_path, text, line, fix):
    with pytest.raises(ConfigError) as raised:
        read(text)
    assert str(raised.value).startswith(f"{tmp_path}/helen.yaml:{line}: ")
    assert fix in str(raised.value)


def test_a_bad_alert_url_is_not_repeated(read):
    with pytest.raises(ConfigError, match="Apprise") as raised:
        read("alerts: {urls: ['nosuch://s3cret@host']}")
    assert "s3cret" not in str(raised.value)


def test_size_and_expansion_are_limited(read):
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 20)}]\n" for n in range(8))
    with pytest.raises(ConfigError, match="aliases expand"):
        read(bomb)
    with pytest.raises(ConfigError, match="1 MiB"):
        read("#" * (2**20 + 1))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(EXAMPLE.read_text())), st.integers(0, 20), st.text(":-[]{}&*!|>'\"\n \ta1~?%\0", max_size=4))
def test_a_mangled_file_is_read_or_refused_and_never_crashes(read, start, cut, inserted):
    text = EXAMPLE.read_text()
    with suppress(ConfigError):
        units = read(text[:start] + inserted + text[start + cut :]).catalogue().units
        assert sum(len(unit.allow) for unit in units) <= sum(
            len(unit.allow) for unit in config.read(EXAMPLE).catalogue()
        )
