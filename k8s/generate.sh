#!/usr/bin/env bash
# Writes what is derived from the charts: the Kustomize manifests and the values references.
set -euo pipefail
cd "$(dirname "$0")/.."

# render DIR VALUES...
render() {
  {
    echo "# Generated from charts/ledgerway by 'make manifests'. Change it with an overlay."
    # Blank lines between manifests differ from one version of Helm to another.
    helm template ledgerway charts/ledgerway --no-hooks "${@:2}" | grep -v '^ *$'
  } >"k8s/$1/manifests.yaml"
}
render base --set existingSecret=ledgerway,migrations.runAs=initContainer,database.host=ledgerway-db-rw,database.caSecret=ledgerway-db-ca \
  --set lemonway.url=https://lemonway.example,lemonway.tokenURL=https://lemonway.example/token
render demo --values charts/ledgerway/values-demo.yaml
helm-docs --log-level warning --chart-search-root charts --sort-values-order file --template-files ./README.md.gotmpl
