hosts:
  atlas: {ssh: helen@atlas.invalid}
  nas: {ssh: helen@nas.invalid}
units:
  jellyfin: {systemd: jellyfin, host: atlas, aliases: [media server], allow: [restart, start, stop]}
  plex: {systemd: plexmediaserver, allow: [restart, start, stop]}
  pi-hole: {systemd: pihole-FTL, aliases: [ad blocker], allow: [restart]}
  light display: {systemd: light-display, scope: user, allow: [restart, start, stop], cost: The wall goes dark for a moment.}
  grafana: {systemd: grafana-server, host: atlas, allow: [restart]}
  Home Assistant: {systemd: home-assistant, allow: [restart, start, stop]}
  k3s: {systemd: k3s, host: atlas, allow: [restart]}
  sonarr: {systemd: sonarr, host: nas, allow: [restart, start, stop]}
  radarr: {systemd: radarr, host: nas, allow: [restart, start, stop]}
  minecraft survival: {systemd: minecraft@survival, allow: [restart, start, stop]}
  minecraft creative: {systemd: minecraft@creative, host: atlas, allow: [restart, start, stop]}
  database: {systemd: postgresql, aliases: [postgres]}
  backup: {systemd: backup, allow: [run]}
  journal ingestion: {systemd: ingest, allow: [run]}
