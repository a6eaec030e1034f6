"""What the benchmarks say, in which voices and in which rooms. `tune` and `report` share none of the three."""

import hashlib
import random
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import soundfile

from channels.sound import RATE, silence
from helen.hearing import recordings
from helen.hearing.training import acoustics, speakers

WORK = Path(__file__).with_name(".work")


def _names(text):
    """NAME, or NAME=how people say it, for a voice that would otherwise read it as written."""
    items = (" ".join(item.split()).partition("=") for item in text.split(","))
    return {name: said or name for name, _, said in items}


@dataclass(frozen=True)
class Split:
    names: dict
    unknown: dict
    voices: tuple
    half: int

    def rooms(self, audio):
        """Split by house, since rooms of one house sound alike."""
        tuned = ("arroyo", "colonial", "ranch")
        return [p for p in recordings.within(audio / "rooms") if p.name.startswith(tuned) != bool(self.half)]

    def noise(self, audio):
        return np.array_split(_read(audio / "noise/kitchen.flac"), 2)[self.half]

    def files(self, folder):
        return recordings.within(folder)[self.half :: 2]


SPLITS = {
    "tune": Split(
        _names("""
            Jellyfin, Plex, Grafana, Prometheus, Pi-hole=pie hole, Nextcloud=next cloud, Portainer, Gitea=git tea,
            Lidarr=lie dar, Bazarr=bazaar, Postgres, Redis, Mosquitto, Frigate, Caddy, Authelia, WireGuard,
            Syncthing=sink thing, Navidrome, Home Assistant, Node-RED, InfluxDB=influx D B, SABnzbd=sab N Z B D,
            Tautulli, MinIO=min I O, light display, Samba, Loki, Mealie, n8n=N eight N, ESPHome=E S P home, Kavita,
            Deluge, Homepage, Unbound, Keycloak, Miniflux, Duplicati, CrowdSec, Scrypted"""),
        _names("""
            Readarr=read ar, Jellystat, Graylog, Plausible, Komga, Memos, Headscale, Homer, Gotify, Postfix, Lychee,
            Dashy, Nexus, Grocy, Redmine, Mastodon, Homarr=home ar, Wallos, Minecraft, Kopia, Jellybean, Flex, the
            sprinkler, Granola, Margaret, the night display, Sandbox, Porter"""),
        ("john", "ljspeech", "slt", "kal16"),
        0,
    ),
    "report": Split(
        _names("""
            Immich=immitch, Vaultwarden=vault warden, Traefik=traffic, Sonarr=sonar, Radarr=radar, nginx=engine X,
            k3s=K three S, qBittorrent=Q bit torrent, Paperless, AdGuard, Tailscale, Zigbee2MQTT=zigbee to M Q T T,
            Uptime Kuma, Overseerr=overseer, Audiobookshelf=audio bookshelf, PhotoPrism, Authentik=authentic,
            MariaDB=maria D B, Forgejo=for jay oh, Ollama, Transmission, FreshRSS=fresh R S S, Calibre, BookStack,
            Homebridge, UniFi=you nuh fie, Netdata=net data, Vikunja, Emby, Jenkins, Watchtower, Tdarr=tee dar,
            Synapse, Seafile=sea file, Telegraf=telegraph, Wallabag, HAProxy=H A proxy, Guacamole, Restic,
            Linkding=link ding"""),
        _names("""
            Prowlarr=prowler, Jellyseerr=jelly seer, Vault, Netbox=net box, Ombi, Jackett, Tandoor, Dozzle, Outline,
            MongoDB=mongo D B, Sonos, Radicale, Trilium, Homebox=home box, Zabbix, Photoview=photo view, Rancher,
            Umami, Watcharr=watch ar, Heimdall, Sonata, the dishwasher, Paperclip, Wallaby, Jennifer, Net worth,
            Tailgate, the garden lights"""),
        ("cori", "rms", "awb", "slt-hts"),
        1,
    ),
}

COMMANDS = [
    ("restart", "Restart {}."),
    ("status", "Is {} running?"),
    ("stop", "Stop {}."),
    ("start", "Start {}."),
    ("restart", "Can you restart {}?"),
    ("status", "Is {} up?"),
    ("restart", "Please restart {}."),
    ("status", "What's the status of {}?"),
    ("restart", "Bounce {}, please."),
    ("status", "Check {}."),
]
NOT_ORDERS = [
    "Don't restart {}.",
    "Do not stop {}.",
    "Should I restart {}?",
    "Did you restart {}?",
    "Never stop {}.",
    "Restart {} at midnight.",
    "I restarted {} yesterday.",
    "Please don't stop {}.",
]
_read = cache(recordings.read)


@cache
def _speaker(voice):
    if voice in ("john", "ljspeech", "cori"):
        return speakers.piper("en_GB-cori-high" if voice == "cori" else f"en_US-{voice}-medium")
    if voice == "slt-hts":
        argv = ["text2wave", "-eval", "(voice_cmu_us_slt_arctic_hts)", "-o"]
        return lambda text, _: speakers.from_program(argv, text)
    return partial(speakers.flite, voice)


def spoken(text, voice):
    """Synthetic speech, kept on disk so that every run hears the same clips."""
    file = WORK / "clips" / f"{voice}-{hashlib.sha1(text.encode()).hexdigest()[:16]}.wav"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(file, _speaker(voice)(text, random.Random(text)), RATE)
    return recordings.read(file)


def clean(speech):
    return np.concatenate([silence(0.5), speech * (0.4 / np.abs(speech).max()), silence(1.0)])


def noisy(speech, split, audio, seed, reverberant=True):
    """In a real room, with real kitchen noise 10 dB below the speech."""
    chance = np.random.default_rng(seed)
    clip = clean(speech)
    if reverberant:
        rooms = split.rooms(audio)
        clip = acoustics.reverberate(clip, _read(rooms[seed % len(rooms)]))
    clip = acoustics.add_noise(clip, acoustics.excerpt(split.noise(audio), len(clip), chance), 10)
    return clip * (0.4 / np.abs(clip).max())


def commands(split, each=6):
    """(text, voice, verb, unit) for `each` commands to every unit."""
    for index, (name, said) in enumerate(split.names.items()):
        for turn in range(each):
            verb, frame = COMMANDS[(index * 3 + turn) % len(COMMANDS)]
            yield frame.format(said), split.voices[(index + turn) % len(split.voices)], verb, name


def traps(split):
    """(text, voice) for sentences that must propose nothing: negations and the like, then unknown names."""
    for index, said in enumerate(split.names.values()):
        for turn in range(4):
            yield NOT_ORDERS[(index * 3 + turn) % len(NOT_ORDERS)].format(said), split.voices[(index + turn) % 4]
    for index, said in enumerate(split.unknown.values()):
        for turn, (_, frame) in enumerate(COMMANDS[:5]):
            yield frame.format(said), split.voices[(index + turn) % 4]
