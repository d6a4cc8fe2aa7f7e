apiVersion: v2
name: lemonway-sim
description: A stand-in for Lemonway's API that keeps books and fails on request
version: 0.1.0
appVersion: v0.1.0
kubeVersion: ">=1.28.0-0"
home: https://github.com/ledgerway/ledgerway
