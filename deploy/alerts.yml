# Prometheus alerts for servers that are scraped as the job bridge-game.
groups:
  - name: bridge-game
    rules:
      - alert: BridgeGameDown
        expr: up{job="bridge-game"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: BridgeGameStoreUnavailable
        expr: bridge_store_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot write its store, so nobody can move. Its log says why."

      - alert: BridgeGameNearlyFull
        expr: bridge_games_live / bridge_games_max > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} will soon refuse new games. Raise --max-games, or lower --ttl."

      - alert: BridgeGameSlow
        expr: histogram_quantile(0.99, rate(bridge_http_request_duration_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} takes over 250 ms for more than 1% of its requests."
