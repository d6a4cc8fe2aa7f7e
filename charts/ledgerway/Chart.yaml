apiVersion: v2
name: ledgerway
description: A wallet platform on PostgreSQL
version: 0.1.0
appVersion: v0.1.0
kubeVersion: ">=1.28.0-0"
home: https://github.com/ledgerway/ledgerway
dependencies:
  # charts/ holds a link to it, so a clone installs with no further step.
  - name: lemonway-sim
    version: ">=0.0.0-0"
    condition: lemonway-sim.enabled
