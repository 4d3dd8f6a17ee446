# For `promtool test rules`. The server "sick" has every trouble, and the server "well" has none.
rule_files: [../../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="bridge-game",instance="sick"}', values: 0x20 }
      - { series: 'up{job="bridge-game",instance="well"}', values: 1x20 }
      - { series: 'bridge_store_up{instance="sick"}', values: 0x20 }
      - { series: 'bridge_store_up{instance="well"}', values: 1x20 }
      - { series: 'bridge_games_live{instance="sick"}', values: 95x20 }
      - { series: 'bridge_games_live{instance="well"}', values: 85x20 }
      - { series: 'bridge_games_max{instance="sick"}', values: 100x20 }
      - { series: 'bridge_games_max{instance="well"}', values: 100x20 }
      - { series: 'bridge_http_request_duration_seconds_bucket{instance="sick",le="0.25"}', values: 0+90x20 }
      - { series: 'bridge_http_request_duration_seconds_bucket{instance="sick",le="1"}', values: 0+100x20 }
      - { series: 'bridge_http_request_duration_seconds_bucket{instance="sick",le="+Inf"}', values: 0+100x20 }
      - { series: 'bridge_http_request_duration_seconds_bucket{instance="well",le="0.25"}', values: 0+100x20 }
      - { series: 'bridge_http_request_duration_seconds_bucket{instance="well",le="+Inf"}', values: 0+100x20 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 19m
        exp_samples:
          - { labels: '{instance="sick"}', value: 4 }
