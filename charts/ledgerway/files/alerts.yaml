groups:
  - name: ledgerway
    rules:
      - alert: LedgerwayBooksInconsistent
        expr: |
          max by (namespace) (ledgerway_integrity_check_discrepancies{job="ledgerway"}) > 0
        labels: {severity: critical}
        annotations:
          summary: The books failed their integrity check.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwaybooksinconsistent
      - alert: LedgerwayIntegrityCheckOverdue
        expr: |
          max by (namespace) (ledgerway_integrity_check_age_seconds{job="ledgerway"}) > 26 * 3600
          or absent(ledgerway_integrity_check_age_seconds{job="ledgerway"})
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The books have not been checked for over a day.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwayintegritycheckoverdue
      - alert: LedgerwayServiceDown
        expr: |
          max by (namespace, service) (up{job="ledgerway"}) == 0
          or absent(up{job="ledgerway"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: A service has no replica that answers.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwayservicedown
      - alert: LedgerwayDatabaseUnreachable
        expr: |
          max by (namespace) (up{job="ledgerway", container="ledger"}) == 1
          unless max by (namespace) (ledgerway_integrity_check_age_seconds{job="ledgerway"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The ledger runs, but cannot read its database.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwaydatabaseunreachable
      - alert: LedgerwayRequestsFailing
        expr: |
          sum by (namespace, component) (rate(http_server_request_duration_seconds_count{job="ledgerway", http_response_status_code=~"5.."}[5m]))
          / sum by (namespace, component) (rate(http_server_request_duration_seconds_count{job="ledgerway"}[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: More than 2% of a service's requests fail.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwayrequestsfailing
      - alert: LedgerwayPaymentsSlow
        expr: |
          histogram_quantile(0.99, sum by (namespace, le) (
            rate(http_server_request_duration_seconds_bucket{job="ledgerway", component="orchestrator", http_route=~".*/confirm"}[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than 1% of confirmations take over a second.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwaypaymentsslow
      - alert: LedgerwayGateContended
        expr: |
          histogram_quantile(0.99, sum by (namespace, le) (rate(ledgerway_gate_wait_seconds_bucket{job="ledgerway"}[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Batches wait long for their turn to write.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwaygatecontended
      - alert: LedgerwayPipelinePaused
        expr: |
          max by (namespace) (ledgerway_p2p_paused{job="ledgerway"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No P2P is being sent to Lemonway.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwaypipelinepaused
      - alert: LedgerwayQueueDelayed
        expr: |
          max by (namespace) (ledgerway_p2p_queue_oldest_age_seconds{job="ledgerway"}) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A EUR payment has waited for over 15 minutes.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwayqueuedelayed
      - alert: LedgerwayProviderFailing
        expr: |
          sum by (namespace) (rate(ledgerway_p2p_provider_call_duration_seconds_count{job="ledgerway", outcome=~"unknown|not_sent"}[5m]))
          / sum by (namespace) (rate(ledgerway_p2p_provider_call_duration_seconds_count{job="ledgerway"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than 10% of calls to Lemonway get no clear answer.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwayproviderfailing
      - alert: LedgerwayOperatorNeeded
        expr: |
          max by (namespace) (ledgerway_p2p_needs_operator{job="ledgerway"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A EUR payment waits for an operator.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwayoperatorneeded
      - alert: LedgerwayReconciliationFailed
        expr: |
          min by (namespace) (ledgerway_p2p_reconciliation_passed{job="ledgerway"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The last reconciliation with Lemonway did not pass.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwayreconciliationfailed
      - alert: LedgerwayReconciliationOverdue
        expr: |
          max by (namespace) (ledgerway_p2p_reconciliation_age_seconds{job="ledgerway"}) > 26 * 3600
          or (max by (namespace) (ledgerway_p2p_paused{job="ledgerway"} offset 26h)
            unless max by (namespace) (ledgerway_p2p_reconciliation_age_seconds{job="ledgerway"}))
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: No reconciliation has ended for over a day.
          runbook_url: https://github.com/ledgerway/ledgerway/blob/main/docs/runbooks.md#ledgerwayreconciliationoverdue
