# For your own repository: test a Lemonway client, in any language, against the simulator.
name: Test
on: [pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    services:
      lemonway:
        image: ghcr.io/ledgerway/lemonway-sim:v0.1.0
        env:
          LEMONWAY_SIM_LISTEN: ":3010"
          LEMONWAY_SIM_API_KEY: test-key
        ports: ["3010:3010"]
    env:
      LEMONWAY_URL: http://localhost:3010/mb/default/dev/directkitrest
      LEMONWAY_TOKEN_URL: http://localhost:3010/oauth/api/v1/oauth/token
      LEMONWAY_API_KEY: test-key
    steps:
      - uses: actions/checkout@v5
      - name: Make two wallets
        run: |
          curl --fail --retry 10 --retry-all-errors http://localhost:3010/_sim/seed -H "Authorization: Bearer $LEMONWAY_API_KEY" \
            --json '{"wallets": [{"id": "alice", "balance": 10000}, {"id": "bob"}]}'
      - run: make test
