#!/usr/bin/env bash
# Checks what the chart makes of faulty and unusual values, each added to the production example.
set -euo pipefail
cd "$(dirname "$0")/.."

# expect renders|refuses TEXT HELM_FLAG...
expect() {
  local output outcome=renders
  output=$(helm template ledgerway charts/ledgerway --values k8s/examples/values-production.yaml "${@:3}" 2>&1) || outcome=refuses
  [[ $outcome == "$1" && $output == *"$2"* ]] && return
  printf 'With %s, expected that the chart %s with "%s". It %s:\n%s\n' "${*:3}" "$1" "$2" "$outcome" "${output:0:500}" >&2
  exit 1
}

expect refuses 'rules is not a YAML mapping' --set-literal 'rules=fees: [1'
expect refuses 'rules is not a YAML mapping' --set rules=rules.yaml
expect refuses 'rules is longer' --set-file rules=<(printf '#%131072s' .)
expect renders "ledgerway/rules: '# No fees.'" --set-literal 'rules=# No fees.'

test_hosts=sandbox=true,lemonway.url=https://sandbox.example,lemonway.tokenURL=https://sandbox.example/token
expect refuses 'must not move real euros' --set sandbox=true
expect refuses 'must not move real euros' --set "$test_hosts,p2p-worker.settings.lemonway-url=https://lemonway.example"
expect renders https://sandbox.example --set "$test_hosts"
expect renders http://sim:3010/token \
  --set sandbox=true,lemonway.url=http://sim:3010/mb,lemonway.tokenURL=http://sim:3010/token,orchestrator.settings.simulator-url=http://sim:3010
for name in lemonway.{url,tokenURL} p2p-worker.settings.lemonway-{url,token-url}; do
  expect refuses "begin $name with https://" --set "$name=http://lemonway.example"
done

expect refuses 'minReplicas is above maxReplicas' --set orchestrator.autoscaling.minReplicas=9
expect renders 'minReplicas: 8' --set orchestrator.autoscaling.minReplicas=8
for surge in 0 0%; do
  expect refuses 'set pods.maxSurge above 0' --set "pods.maxSurge=$surge"
done

expect refuses 'remove it from ledger.settings' --set ledger.settings.database-url=postgres://db
for name in ledger.settings.pin-key orchestrator.settings.{lemonway,simulator}-api-key database.parameters.password; do
  expect refuses "${name##*.} is a secret" --set "$name=x"
done

for host in 2001:db8::1 '[2001:db8::1]'; do
  expect renders 'postgres://[2001:db8::1]:5432/ledgerway?' --set-literal "database.host=$host"
done
expect refuses 'put the port in database.port' --set database.host=db:5432
