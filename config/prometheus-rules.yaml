# Alerts about Helen herself, which she cannot always send, and about what she sees.
# They expect a scrape job named `helen`; docs/wall.md has one.
groups:
  - name: helen
    rules:
      - alert: HelenDown
        expr: up{job="helen"} == 0 or absent(up{job="helen"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "Helen does not answer, so nothing is watching the lab."}

      - alert: HelenDeaf
        expr: helen_microphone_up == 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: Helen cannot hear. Run `helen doctor`.}

      - alert: HelenAlertsNotDelivered
        expr: helen_alerts_waiting > 0
        for: 10m
        labels: {severity: critical}
        annotations: {summary: "{{ $value }} of Helen's alerts are waiting for a service that does not take them."}

      - alert: HelenStateFile
        expr: helen_state_file_ok == 0
        for: 2m
        labels: {severity: warning}
        annotations: {summary: Helen's state file is damaged or cannot be written.}

      - alert: HelenReadingStale
        expr: time() - helen_unit_reading_timestamp_seconds > 900
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "Helen's reading of {{ $labels.unit }} is {{ $value | humanizeDuration }} old."}

      - alert: HelenHostUnreachable
        expr: helen_host_reachable == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Helen cannot reach {{ $labels.host }}."}

      - alert: HelenUnitFault
        expr: helen_unit_state{state=~"failed|crashing|unhealthy|down|alarm|overdue|degraded|missing"} == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.unit }} on {{ $labels.host }} is {{ $labels.state }}."}
