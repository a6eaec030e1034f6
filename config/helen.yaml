# yaml-language-server: $schema=helen.schema.json
# `helen init` writes a file like this for your own lab. docs/configuration.md has every setting.
hosts:
  atlas: {ssh: helen@atlas.lan}

units:
  jellyfin:                          # the name that you say
    systemd: jellyfin.service
    aliases: [media server]
    health: http://localhost:8096/health
    allow: [restart]                 # without this a unit is read-only
    cost: Anyone watching will be cut off.

  light display:
    systemd: light-display.service
    scope: user
    allow: [restart, start, stop]
    cost: The wall goes dark for a moment.

  database:
    systemd: postgresql@15-main.service

  backup:
    systemd: backup.timer            # stands for the job that it starts
    every: 26h
    allow: [run]

  immich: {docker: immich_server, host: atlas}
  tank: {disk: /mnt/tank, host: atlas, above: 85}
  certificate: {check: "tls://atlas.lan"}

wall: {listen: "127.0.0.1:8750"}
alerts: {urls: ["ntfy://ntfy.lan/lab"], quiet: 22:00-08:00}
reports: {at: ["07:00", "19:00"]}
