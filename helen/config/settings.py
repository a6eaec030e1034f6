"""Every setting. None of them lowers a tier or turns confirmation off."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from helen import models
from helen.config import values as v
from helen.gate.attempts import DEFAULT_WINDOW_SECONDS
from helen.gate.phrase import DEFAULT_PHRASE
from helen.gate.words import key, words
from units.catalogue import HERE, Catalogue, Host, Kind, Unit, Verb
from units.command import Commands
from units.systemd import Scope, Systemd, unit_name

Place = tuple[str | int, ...]


class MisplacedError(ValueError):
    """A fault that one check finds and another line holds."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


def suggestion(word: str, known: list[str], otherwise: str) -> str:
    close = get_close_matches(word.lower(), known, 1)
    return f"Did you mean `{close[0]}`?" if close else otherwise


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return {} if given is None else given
        known = list(cls.model_fields)
        for name in given:
            if name not in known:
                raise MisplacedError((name,), f"is not a setting. {suggestion(name, known, 'Use ' + ', '.join(known))}")
        return {name: value for name, value in given.items() if value is not None}


class HostSettings(Section):
    ssh: v.Destination


class CommandSettings(Section):
    status: v.Argv
    restart: v.Argv | None = None
    start: v.Argv | None = None
    stop: v.Argv | None = None
    run: v.Argv | None = None
    timeout: Annotated[v.Duration, Field(gt=0)] = 30.0


class UnitSettings(Section):
    systemd: Annotated[str, AfterValidator(unit_name)] | None = None
    command: CommandSettings | None = None
    scope: v.AnyCase[Scope] = "system"
    host: str | None = None
    aliases: v.Several[v.Name] = ()
    health: v.Url | None = None
    allow: v.Several[v.AnyCase[Verb]] = ()
    cost: v.Sentence = ""
    settle: v.Duration = 3.0
    ready: v.Duration = 30.0

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self._kinds()) != 1:
            raise ValueError("needs exactly one of `systemd:` and `command:`, such as `systemd: jellyfin.service`")
        for verb in self.allow:
            if self.command and getattr(self.command, verb) is None:
                raise MisplacedError(("allow",), f"has {verb}, so add a `{verb}:` command under `command:`")
        return self

    def _kinds(self) -> list[Kind]:
        kinds: list[Kind] = []
        if self.systemd:
            kinds.append(Systemd(self.systemd, self.scope))
        if self.command:
            verbs = tuple((verb, argv) for verb in Verb if (argv := getattr(self.command, verb)))
            kinds.append(Commands(self.command.status, verbs, self.command.timeout))
        return kinds

    def unit(self, name: str, host: Host) -> Unit:
        allow = frozenset(self.allow)
        return Unit(name, self._kinds()[0], host, self.aliases, allow, self.cost, self.health, self.settle, self.ready)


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
    lead_in: Annotated[v.Duration, Field(le=3)] = 0.0


class HearingSettings(Section):
    model: v.NameOrPath = models.DEFAULT_WHISPER
    device: Literal["cpu", "cuda"] = "cpu"
    threads: Annotated[int, Field(ge=1, le=64)] | None = None


class SpeechSettings(Section):
    voice: v.NameOrPath = models.DEFAULT_VOICE


class AttemptSettings(Section):
    window: Annotated[v.Duration, Field(gt=0)] = DEFAULT_WINDOW_SECONDS


def _alert_url(url: str) -> str:
    from channels.sender import accepts

    if not accepts(url):
        raise ValueError("is not an address that Apprise knows, such as ntfy://ntfy.lan/lab")
    return url


class AlertSettings(Section):
    urls: Annotated[tuple[Annotated[str, AfterValidator(_alert_url)], ...], BeforeValidator(v.one_or_more)] = ()


class ConversationSettings(Section):
    url: v.Url
    model: str
    key_file: v.Location | None = None
    timeout: Annotated[v.Duration, Field(gt=0)] = 15.0


class WallSettings(Section):
    listen: str = "127.0.0.1:8750"


class ReportSettings(Section):
    at: v.Several[str] = ()


class Settings(Section):
    timezone: v.Zone | None = None
    hosts: dict[v.HostName, HostSettings] = {}
    units: dict[v.Name, UnitSettings] = {}
    poll: Annotated[v.Duration, Field(ge=1, le=30)] = 15.0
    attempts: AttemptSettings = AttemptSettings()
    not_orders: Annotated[tuple[v.Name, ...], BeforeValidator(v.one_or_more)] = ()
    notes: v.Location | None = None
    conversation: ConversationSettings | None = None
    wake: WakeSettings = WakeSettings()
    audio: AudioSettings = AudioSettings()
    hearing: HearingSettings = HearingSettings()
    speech: SpeechSettings = SpeechSettings()
    alerts: AlertSettings = AlertSettings()
    wall: WallSettings = WallSettings()
    reports: ReportSettings = ReportSettings()

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        for name, unit in self.units.items():
            if unit.host is not None and unit.host not in self.hosts:
                fix = suggestion(unit.host, list(self.hosts), "Add it there, or leave `host:` out for this machine")
                raise MisplacedError(("units", name, "host"), f"`{unit.host}` is not under `hosts:`. {fix}")
        owners: dict[str, Place] = {}
        for place, spoken in self._spoken_names():
            first = owners.setdefault(str(place[0]) + key(words(spoken)), place)
            if first[:2] != place[:2]:
                raise MisplacedError(place, f"`{spoken}` already names `{first[1]}`. Rename one of them")
        return self

    def _spoken_names(self) -> Iterator[tuple[Place, str]]:
        yield from ((("hosts", name), name) for name in self.hosts)
        for name, unit in self.units.items():
            yield ("units", name), name
            yield from ((("units", name, "aliases", index), alias) for index, alias in enumerate(unit.aliases))

    def catalogue(self) -> Catalogue:
        hosts = {None: HERE} | {name: Host(name, host.ssh) for name, host in self.hosts.items()}
        units = tuple(unit.unit(name, hosts[unit.host]) for name, unit in self.units.items())
        return Catalogue(units, tuple(hosts.values()))
