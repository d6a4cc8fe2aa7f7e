name: Nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  chaos:
    runs-on: ubuntu-24.04
    # Longer than the 90 minutes of `make chaos`, so that a hung test prints its stacks and leaves its reports.
    timeout-minutes: 110
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - run: |
          . .ci/tools
          need_packages postgresql pgbouncer
          make chaos
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: chaos-reports
          path: dist/chaos
          retention-days: 14

  vulnerabilities:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - run: make vulncheck
