# promtool test rules charts/ledgerway/tests/alerts.yaml
# Each case lists every alert that fires.
rule_files: [../files/alerts.yaml]
tests:
  - name: all is just within bounds
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x90}
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger", pod="lost"}', values: 0x90}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 90000x90}
      - {series: 'ledgerway_integrity_check_discrepancies{job="ledgerway", namespace="pay"}', values: 0x90}
      - {series: 'http_server_request_duration_seconds_count{job="ledgerway", namespace="pay", component="orchestrator", http_response_status_code="200"}', values: 0+990x90}
      - {series: 'http_server_request_duration_seconds_count{job="ledgerway", namespace="pay", component="orchestrator", http_response_status_code="503"}', values: 0+10x90}
      - {series: 'http_server_request_duration_seconds_count{job="ledgerway", namespace="pay", component="orchestrator", http_response_status_code="422"}', values: 0+500x90}
      - {series: 'http_server_request_duration_seconds_bucket{job="ledgerway", namespace="pay", component="orchestrator", http_route="/v1/intents/:id/confirm", le="1"}', values: 0+995x90}
      - {series: 'http_server_request_duration_seconds_bucket{job="ledgerway", namespace="pay", component="orchestrator", http_route="/v1/intents/:id/confirm", le="2.5"}', values: 0+1000x90}
      - {series: 'http_server_request_duration_seconds_bucket{job="ledgerway", namespace="pay", component="orchestrator", http_route="/v1/intents/:id/confirm", le="+Inf"}', values: 0+1000x90}
      - {series: 'ledgerway_gate_wait_seconds_bucket{job="ledgerway", namespace="pay", le="0.5"}', values: 0+995x90}
      - {series: 'ledgerway_gate_wait_seconds_bucket{job="ledgerway", namespace="pay", le="2.5"}', values: 0+1000x90}
      - {series: 'ledgerway_gate_wait_seconds_bucket{job="ledgerway", namespace="pay", le="+Inf"}', values: 0+1000x90}
      - {series: 'ledgerway_p2p_paused{job="ledgerway", namespace="pay"}', values: 0x90}
      - {series: 'ledgerway_p2p_queue_oldest_age_seconds{job="ledgerway", namespace="pay"}', values: 900x90}
      - {series: 'ledgerway_p2p_provider_call_duration_seconds_count{job="ledgerway", namespace="pay", outcome="succeeded"}', values: 0+50x90}
      - {series: 'ledgerway_p2p_provider_call_duration_seconds_count{job="ledgerway", namespace="pay", outcome="refused"}', values: 0+45x90}
      - {series: 'ledgerway_p2p_provider_call_duration_seconds_count{job="ledgerway", namespace="pay", outcome="unknown"}', values: 0+5x90}
      - {series: 'ledgerway_p2p_needs_operator{job="ledgerway", namespace="pay"}', values: 0x90}
      - {series: 'ledgerway_p2p_reconciliation_passed{job="ledgerway", namespace="pay"}', values: 1x90}
      - {series: 'ledgerway_p2p_reconciliation_age_seconds{job="ledgerway", namespace="pay"}', values: 90000x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples: []

  - name: a deployment without Lemonway
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x90}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 60x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples: []

  - name: the books are wrong, and their check is old
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x90}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 100000x90}
      - {series: 'ledgerway_integrity_check_discrepancies{job="ledgerway", namespace="pay"}', values: 1x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="LedgerwayBooksInconsistent"}', value: 1}
          - {labels: '{alertname="LedgerwayIntegrityCheckOverdue"}', value: 1}

  - name: every replica is down
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x70 0x20}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 60x70 stale}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="LedgerwayServiceDown"}', value: 1}

  - name: nothing is scraped
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x5 stale}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="LedgerwayServiceDown"}', value: 1}
          - {labels: '{alertname="LedgerwayIntegrityCheckOverdue"}', value: 1}

  - name: the database is down
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x90}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 60x70 stale}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="LedgerwayDatabaseUnreachable"}', value: 1}

  - name: the ledger is overloaded
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x90}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 60x90}
      - {series: 'http_server_request_duration_seconds_count{job="ledgerway", namespace="pay", component="orchestrator", http_response_status_code="200"}', values: 0+950x90}
      - {series: 'http_server_request_duration_seconds_count{job="ledgerway", namespace="pay", component="orchestrator", http_response_status_code="503"}', values: 0+50x90}
      - {series: 'http_server_request_duration_seconds_bucket{job="ledgerway", namespace="pay", component="orchestrator", http_route="/v1/intents/:id/confirm", le="1"}', values: 0+900x90}
      - {series: 'http_server_request_duration_seconds_bucket{job="ledgerway", namespace="pay", component="orchestrator", http_route="/v1/intents/:id/confirm", le="2.5"}', values: 0+1000x90}
      - {series: 'http_server_request_duration_seconds_bucket{job="ledgerway", namespace="pay", component="orchestrator", http_route="/v1/intents/:id/confirm", le="+Inf"}', values: 0+1000x90}
      - {series: 'ledgerway_gate_wait_seconds_bucket{job="ledgerway", namespace="pay", le="0.5"}', values: 0+900x90}
      - {series: 'ledgerway_gate_wait_seconds_bucket{job="ledgerway", namespace="pay", le="2.5"}', values: 0+1000x90}
      - {series: 'ledgerway_gate_wait_seconds_bucket{job="ledgerway", namespace="pay", le="+Inf"}', values: 0+1000x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="LedgerwayRequestsFailing"}', value: 1}
          - {labels: '{alertname="LedgerwayPaymentsSlow"}', value: 1}
          - {labels: '{alertname="LedgerwayGateContended"}', value: 1}

  - name: Lemonway does not answer
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x90}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 60x90}
      - {series: 'ledgerway_p2p_provider_call_duration_seconds_count{job="ledgerway", namespace="pay", outcome="succeeded"}', values: 0+80x90}
      - {series: 'ledgerway_p2p_provider_call_duration_seconds_count{job="ledgerway", namespace="pay", outcome="unknown"}', values: 0+8x90}
      - {series: 'ledgerway_p2p_provider_call_duration_seconds_count{job="ledgerway", namespace="pay", outcome="not_sent"}', values: 0+8x90}
      - {series: 'ledgerway_p2p_queue_oldest_age_seconds{job="ledgerway", namespace="pay"}', values: 901x90}
      - {series: 'ledgerway_p2p_needs_operator{job="ledgerway", namespace="pay"}', values: 1x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="LedgerwayProviderFailing"}', value: 1}
          - {labels: '{alertname="LedgerwayQueueDelayed"}', value: 1}
          - {labels: '{alertname="LedgerwayOperatorNeeded"}', value: 1}

  - name: the pipeline is paused, on its first day
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x90}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 60x90}
      - {series: 'ledgerway_p2p_paused{job="ledgerway", namespace="pay"}', values: 1x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="LedgerwayPipelinePaused"}', value: 1}

  - name: the worker has run for over a day, and never reconciled
    interval: 4m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x450}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 60x450}
      - {series: 'ledgerway_p2p_paused{job="ledgerway", namespace="pay"}', values: 0x450}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 28h
        exp_samples:
          - {labels: '{alertname="LedgerwayReconciliationOverdue"}', value: 1}

  - name: the last reconciliation failed, long ago
    interval: 1m
    input_series:
      - {series: 'up{job="ledgerway", namespace="pay", service="ledger", container="ledger"}', values: 1x90}
      - {series: 'ledgerway_integrity_check_age_seconds{job="ledgerway", namespace="pay"}', values: 60x90}
      - {series: 'ledgerway_p2p_reconciliation_passed{job="ledgerway", namespace="pay"}', values: 0x90}
      - {series: 'ledgerway_p2p_reconciliation_age_seconds{job="ledgerway", namespace="pay"}', values: 100000x90}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="LedgerwayReconciliationFailed"}', value: 1}
          - {labels: '{alertname="LedgerwayReconciliationOverdue"}', value: 1}
