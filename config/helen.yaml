# Copy to ~/.config/helen/helen.yaml, edit, and run `helen check`. docs/configuration.md has every setting.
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
    systemd: backup.service          # Type=oneshot
    allow: [run]
