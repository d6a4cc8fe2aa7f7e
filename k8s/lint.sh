#!/usr/bin/env bash
# Checks that need no cluster. They need helm, helm-docs, promtool, actionlint and docker-compose.
set -euo pipefail
cd "$(dirname "$0")/.."
fail() { echo "$1" >&2; exit 1; }

helm lint --quiet charts/ledgerway --values charts/ledgerway/values-demo.yaml --set harness.enabled=true
helm lint --quiet charts/ledgerway --values k8s/examples/values-production.yaml \
  --set-json 'httpRoute={"enabled": true, "parentRefs": [{"name": "public"}]}'
helm lint --quiet charts/lemonway-sim --set apiKey=test
k8s/lint-values.sh

generated=(k8s/{base,demo}/manifests.yaml charts/*/README.md)
before=$(cat "${generated[@]}")
k8s/generate.sh
[[ $(cat "${generated[@]}") == "$before" ]] || fail "The charts changed, so these have been regenerated. Commit them: ${generated[*]}"

promtool check rules charts/ledgerway/files/alerts.yaml
promtool test rules charts/ledgerway/tests/alerts.yaml
while read -r alert; do
  grep -q "\"$alert\"" charts/ledgerway/tests/alerts.yaml || fail "No case in charts/ledgerway/tests/alerts.yaml fires $alert."
  grep -qx "## $alert" docs/runbooks.md || fail "docs/runbooks.md has no entry for $alert."
done < <(sed -n 's/.*- alert: //p' charts/ledgerway/files/alerts.yaml)

actionlint .github/workflows/*.yml .github/examples/*.yml
docker-compose config --quiet
