# This takes the place of Debian's /etc/prometheus/prometheus.yml, with alerts.yml beside it.
# The server needs BRIDGE_METRICS=1.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["localhost:9093"]

scrape_configs:
  - job_name: bridge-game
    static_configs:
      - targets: ["127.0.0.1:8080"]
