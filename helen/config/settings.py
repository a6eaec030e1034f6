"""Every setting. None of them lowers a tier or turns confirmation off."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from helen import models
from helen.config import secret
from helen.config import values as v
from helen.config.lab import HostSettings, UnitSettings
from helen.config.section import MisplacedError, Place, Section, suggestion
from helen.errors import ConfigError
from helen.gate.attempts import DEFAULT_WINDOW_SECONDS
from helen.gate.phrase import DEFAULT_PHRASE
from helen.gate.words import spoken_key, words
from units.catalogue import HERE, Catalogue, Verb

_LEAST_TOKEN_CHARACTERS = 16


class WakeSettings(Section):
    phrase: Annotated[v.Name, AfterValidator(lambda text: " ".join(words(text)))] = DEFAULT_PHRASE
    model: v.Location | None = None

    @model_validator(mode="after")
    def _has_a_model(self) -> Self:
        if self.model is None and self.phrase != DEFAULT_PHRASE:
            raise MisplacedError(
                ("phrase",), f"needs a `model:`. Make one: helen wake train '{self.phrase}' --out FILE"
            )
        return self


class AudioSettings(Section):
    input: str | None = None
    output: str | None = None
    lead_in: Annotated[v.Duration, v.between(0, 3)] = 0.0
    deaf_on_zeros: v.Switch = True


class HearingSettings(Section):
    model: v.NameOrPath = models.DEFAULT_WHISPER
    device: Literal["cpu", "cuda"] = "cpu"
    threads: Annotated[int, Field(ge=1, le=64)] | None = None


class SpeechSettings(Section):
    voice: v.NameOrPath = models.DEFAULT_VOICE


class AttemptSettings(Section):
    window: v.PositiveDuration = DEFAULT_WINDOW_SECONDS


def _alert_url(url: str) -> str:
    from channels.sender import accepts

    if not secret.is_elsewhere(url) and not accepts(url):
        raise ValueError("is not an address that Apprise knows, such as ntfy://ntfy.lan/lab")
    return url


class AlertSettings(Section):
    urls: v.OneOrMore[Annotated[v.Secret, AfterValidator(_alert_url)]] = ()
    quiet: v.Hours = "22:00-08:00"

    def revealed(self) -> list[str]:
        from channels.sender import accepts

        urls = {url: setting for setting in self.urls for url in secret.reveal(setting)}
        for url, setting in urls.items():
            if not accepts(url):
                raise ConfigError(f"{setting}: has a line that is not an address that Apprise knows.")
        return list(urls)


class ConversationSettings(Section):
    url: v.Url
    model: str
    key_file: v.Location | None = None
    timeout: v.PositiveDuration = 15.0


def _token(text: str) -> str:
    if not secret.is_elsewhere(text) and not re.fullmatch(rf"[!-~]{{{_LEAST_TOKEN_CHARACTERS},}}", text):
        raise ValueError(
            f"must be {_LEAST_TOKEN_CHARACTERS} or more characters, with no space. Try `openssl rand -hex 16`"
        )
    return text


class WallSettings(Section):
    listen: v.Listen = "127.0.0.1:8750"
    token: Annotated[v.Secret, AfterValidator(_token)] | None = None
    names: v.Several[v.AnyCase[str]] = ()
    logs: v.Switch = False

    @model_validator(mode="after")
    def _is_guarded(self) -> Self:
        if self.token is None and not v.is_loopback(self.address[0]):
            raise MisplacedError(("listen",), "is open to the network, so add a `token:`. Try `openssl rand -hex 16`")
        return self

    @property
    def address(self) -> tuple[str, int]:
        return v.listening_address(self.listen)

    def revealed(self) -> str | None:
        try:
            return _token(secret.reveal(self.token)[0]) if self.token else None
        except ValueError as error:
            raise ConfigError(f"{self.token}: the token {error}.") from None


class ReportSettings(Section):
    at: v.Several[v.TimeOfDay] = ()


class PrometheusSettings(Section):
    url: v.Url


class HistorySettings(Section):
    keep: v.PositiveDuration = 90 * 86_400.0


class Settings(Section):
    timezone: v.Zone | None = None
    hosts: dict[v.HostName, HostSettings] = Field(default_factory=dict)
    units: dict[v.Name, UnitSettings] = Field(default_factory=dict)
    poll: Annotated[v.Duration, v.between(1, 30)] = 15.0
    attempts: AttemptSettings = AttemptSettings()
    not_orders: v.OneOrMore[v.Name] = ()
    notes: v.Location | None = None
    conversation: ConversationSettings | None = None
    wake: WakeSettings = WakeSettings()
    audio: AudioSettings = AudioSettings()
    hearing: HearingSettings = HearingSettings()
    speech: SpeechSettings = SpeechSettings()
    alerts: AlertSettings = AlertSettings()
    wall: WallSettings = WallSettings()
    reports: ReportSettings = ReportSettings()
    prometheus: PrometheusSettings | None = None
    history: HistorySettings = HistorySettings()

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        for name, unit in self.units.items():
            if unit.host is not None and unit.host not in self.hosts:
                fix = suggestion(unit.host, list(self.hosts), "Add it there, or leave `host:` out for this machine")
                raise MisplacedError(("units", name, "host"), f"`{unit.host}` is not under `hosts:`. {fix}")
            if unit.host and not (self.hosts[unit.host].ssh or unit.check or unit.prometheus):
                raise MisplacedError(("units", name, "host"), f"`{unit.host}` has no `ssh:`, so this can't be read")
            if unit.prometheus and self.prometheus is None:
                raise MisplacedError(("units", name, "prometheus"), "needs `prometheus: {url: ...}` at the top level")
            if unit.host is None and unit.systemd == "helen.service" and {Verb.RESTART, Verb.STOP} & set(unit.allow):
                raise MisplacedError(("units", name, "allow"), "would stop Helen, who never stops herself. Remove it")
        owners: dict[str, Place] = {}
        for place, spoken in self._spoken_names():
            first = owners.setdefault(str(place[0]) + spoken_key(spoken), place)
            if first[:2] != place[:2]:
                raise MisplacedError(place, f"`{spoken}` already names `{first[1]}`. Rename one of them")
        return self

    def _spoken_names(self) -> Iterator[tuple[Place, str]]:
        yield from ((("hosts", name), name) for name in self.hosts)
        for name, unit in self.units.items():
            yield ("units", name), name
            yield from ((("units", name, "aliases", index), alias) for index, alias in enumerate(unit.aliases))

    def catalogue(self) -> Catalogue:
        hosts = {None: HERE} | {name: host.host(name) for name, host in self.hosts.items()}
        url = self.prometheus.url if self.prometheus else ""
        units = tuple(unit.build(name, hosts[unit.host], url) for name, unit in self.units.items())
        return Catalogue(units, tuple(hosts.values()))
