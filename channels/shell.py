"""Takes the shell commands out of text that someone else wrote, so that they reach screens and never the speaker."""

import re

_PROGRAMS = """sudo doas rm rmdir mv cp ls dd df du ps mkdir mkfs fdisk lsblk chmod chown chgrp systemctl journalctl
    dmesg docker podman kubectl helm apt apt-get dnf yum pacman pip npm curl wget ssh scp rsync grep sed awk xargs
    netstat ss lsof iptables nft ufw zfs zpool btrfs smartctl upsc upscmd crontab killall pkill umount poweroff htop
    uname nslookup bash sh"""
# These are English words too, and are commands only in front of something that looks like an argument.
_AMBIGUOUS = (
    "cat echo find free kill mount reboot shutdown halt service tail head tar top touch git ping ip make dig export"
)
_ARGUMENT = r"(--?\w|[/~.]\S*\w|\w+[/=]\S|[\"'$]\S)"
_COMMAND = re.compile(
    rf"(?<![\w/-])(\$ \S|({'|'.join(_PROGRAMS.split())})(\.\w+)? +(?!(is|and|or|to|can|will|has|for|in|on|with)\b)\S"
    rf"|({'|'.join(_AMBIGUOUS.split())}) +(\w+ +)?{_ARGUMENT}|[a-z][\w.-]* +--?[a-z]|\.?/[\w.-]+/\S*\.sh\b|:\(\))"
    r"|^(?i:sudo|rm|systemctl|kubectl|journalctl|chmod|chown|mkfs)\b|\S+ (\|\|?|&&|>>?) [\w/]"
)
_INLINE = re.compile(r"`+([^`]+)(`+|$)")
_SHOWN = "what is on screen"


class Separator:
    """Takes text a line or a sentence at a time, and remembers whether it is inside a code fence."""

    def __init__(self) -> None:
        self.fenced = False

    def take(self, line: str) -> tuple[str, list[str]]:
        if re.fullmatch(r"\s*(```+|~~~+)[\w-]*\s*", line):
            self.fenced = not self.fenced
            return "", []
        if self.fenced or (line.startswith(("    ", "\t")) and not re.match(r"\s*([-*+]|\d+\.) ", line)):
            return "", [line.strip()] if line.strip() else []
        if line.count("```") % 2:
            self.fenced = True
        commands = [code[1].strip() for code in _INLINE.finditer(line)]
        prose = re.sub(r"^\s*([-*+>]|#+|\d+[.)]) +", "", _INLINE.sub(_SHOWN, line)).replace("`", "")
        prose = re.sub(r"\*\*|__", "", re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", prose))
        if bare := _COMMAND.search(prose):
            commands.append(prose[bare.start() :].removeprefix("$ ").removesuffix("."))
            prose = f"{prose[: bare.start()]}{_SHOWN}."
        return ("" if prose.strip(" .") == _SHOWN else prose.strip()), commands


def separate(text: str) -> tuple[str, list[str]]:
    separator = Separator()
    parts = [separator.take(line) for line in text.splitlines()]
    return " ".join(prose for prose, _ in parts if prose), [command for _, commands in parts for command in commands]
