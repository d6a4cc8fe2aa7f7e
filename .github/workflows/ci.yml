name: CI
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - run: |
          . .ci/tools
          need_linters
          make lint lint-deployment

  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        postgres: [15, 18]
    env:
      TEST_POSTGRES_IMAGE: postgres:${{ matrix.postgres }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - run: docker pull "$TEST_POSTGRES_IMAGE"
      - run: make test
      - run: make demo

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        helm: [v3.19.0, v4.2.0]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - uses: azure/setup-helm@v4
        with:
          version: ${{ matrix.helm }}
      - uses: helm/kind-action@v1
        with:
          config: k8s/kind.yaml
          cluster_name: ledgerway
      - run: make e2e-k8s KUBE_CONTEXT=kind-ledgerway LOAD_IMAGE='kind load image-archive --name ledgerway'
