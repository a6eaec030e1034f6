"""Installs the service, or takes it out again, as a list of steps that can be shown instead."""

import getpass
import os
import pwd
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from helen import paths
from helen.errors import HelenError
from units.systemd import Scope, systemctl

_MARK = "# Written by `helen install`, which replaces it. Put changes of your own in `systemctl edit`.\n"
_TEMPLATES = {"user": "helen.service", "system": "helen-system.service"}
_HIDDEN = ("/home/", "/root/", "/tmp/", "/var/tmp/", "/run/user/")
_FIRST_PERSONS_ID = 1000
_PASSED_ON = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")


@dataclass(frozen=True)
class Step:
    shown: str
    do: Callable[[], object]
    detail: str = ""


def unit_file(scope: Scope) -> Path:
    return paths.SYSTEM_SERVICE if scope == "system" else paths.config_home() / "systemd/user/helen.service"


def service_text(scope: Scope, config: Path | None) -> str:
    template = Path(__file__).with_name(_TEMPLATES[scope]).read_text().partition("\n")[2]
    # A user's manager has not read their shell's profile, and the service must find what their commands find.
    variables = {name: os.environ[name] for name in _PASSED_ON if scope == "user" and os.environ.get(name)}
    variables |= {"HELEN_CONFIG": str(config.absolute())} if config else {}
    lines = "".join(f"Environment={_quoted(f'{name}={value}')}\n" for name, value in variables.items())
    text = re.sub(r"(?m)^(Exec\w+=)\S+", lambda found: found[1] + _quoted(str(_program())), template)
    return _MARK + text.replace("[Service]\n", f"[Service]\n{lines}")


def installing(scope: Scope, config: Path | None) -> Iterator[Step]:
    file, text = _ours(scope), service_text(scope, config)
    if scope == "system" and not _user_exists():
        home = ("--home-dir", "/var/lib/helen", "--no-create-home", "--shell", "/usr/sbin/nologin")
        yield _command("useradd", "--system", "--user-group", *home, paths.SYSTEM_USER)
    yield Step(f"write {file}", partial(_write, file, text), text)
    for arguments in (("daemon-reload",), ("enable", "helen.service"), ("restart", "--no-block", "helen.service")):
        yield _command(*systemctl(scope, *arguments))


def removing(scope: Scope) -> Iterator[Step]:
    if not (file := _ours(scope)).exists():
        raise HelenError(f"There is no {file}, so there is nothing to undo.")
    yield _command(*systemctl(scope, "disable", "--now", "helen.service"))
    yield Step(f"remove {file}", file.unlink)
    yield _command(*systemctl(scope, "daemon-reload"))


def obstacle(scope: Scope, config: Path | None, undo: bool) -> str | None:
    if scope == "system" and not undo:
        places = (_program().resolve(), Path(sys.executable).resolve(), *([config.resolve()] if config else ()))
        if hidden := next((place for place in places if str(place).startswith(_HIDDEN)), None):
            return f"The system service cannot see {hidden}. docs/install.md says how to install her under /opt."
    if scope == "system" and os.geteuid() != 0:
        return "That needs root. Run it with sudo."
    return None


def afterwards(scope: Scope, undo: bool) -> str:
    if undo:
        return (
            f"The configuration, the state and the models are kept{', and so is the user helen' * (scope == 'system')}."
        )
    status = shlex.join(systemctl(scope, "status", "helen"))
    follow = f"She is starting, and the first start downloads her models. To follow it: {status}"
    if scope == "system":
        return f"{follow}\nHer configuration is /etc/helen/helen.yaml. Talk to her with: sudo -u helen helen ask ..."
    if Path("/var/lib/systemd/linger", getpass.getuser()).exists():
        return follow
    return f"{follow}\nA user service stops when you log out. To keep her running: loginctl enable-linger"


def _program() -> Path:
    return Path(
        sys.argv[0] if Path(sys.argv[0]).name == "helen" else Path(sys.executable).with_name("helen")
    ).absolute()


def _quoted(text: str) -> str:
    escaped = text.replace("%", "%%").replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return escaped if re.fullmatch(r"[\w%/.=+-]+", escaped) else f'"{escaped}"'


def _ours(scope: Scope) -> Path:
    file = unit_file(scope)
    if file.exists() and not file.read_text(errors="replace").startswith(_MARK):
        raise HelenError(f"{file} was not written by `helen install`, and is left as it is. Move it aside first.")
    return file


def _user_exists() -> bool:
    try:
        account = pwd.getpwnam(paths.SYSTEM_USER)
    except KeyError:
        return False
    if account.pw_uid >= _FIRST_PERSONS_ID:
        raise HelenError(f"`{paths.SYSTEM_USER}` is a person's account here. Use the user service: helen install")
    return True


def _write(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    except OSError as error:
        raise HelenError(f"Cannot write {file}: {error.strerror}.") from error


def _command(*argv: str) -> Step:
    def run() -> None:
        try:
            subprocess.run(argv, check=True, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        except OSError as error:
            raise HelenError(f"Cannot run {argv[0]}: {error.strerror}.") from error
        except subprocess.CalledProcessError as error:
            hint = " It needs a login session of your own, not su or sudo." if "--user" in argv else ""
            raise HelenError(f"That failed: {error.stderr.strip().rstrip('.')}.{hint}") from error

    return Step(shlex.join(argv), run)
