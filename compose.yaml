# A sandbox, with public secrets and its API on loopback. docs/deployment.md says how to start it.
name: ledgerway

x-ledgerway: &ledgerway
  image: ${REGISTRY:-localhost}/ledgerway:${VERSION:-dev}
  read_only: true
  cap_drop: [ALL]
  tmpfs: [/tmp]
  volumes: ["./services/platform/rules/example.yaml:/rules.yaml:ro"]
  restart: unless-stopped
  stop_grace_period: 1m
  depends_on:
    migrate: {condition: service_completed_successfully}
  environment:
    LEDGERWAY_SERVICE_TOKEN: demo-only-service-token-that-anyone-can-read
    LEDGERWAY_JWT_SECRET: demo-only-jwt-secret-that-anyone-can-read
    LEDGERWAY_PIN_KEY: demo-only-pin-key-that-anyone-can-read
    LEDGERWAY_RULES: /rules.yaml
    LEDGERWAY_LEDGER_URL: http://ledger:3002
    LEDGERWAY_P2P_WORKER_URL: http://p2p-worker:3006
    LEDGERWAY_LEMONWAY_URL: http://lemonway-sim:3010/mb/default/dev/directkitrest
    LEDGERWAY_LEMONWAY_TOKEN_URL: http://lemonway-sim:3010/oauth/api/v1/oauth/token
    LEDGERWAY_LEMONWAY_API_KEY: &simulator-key demo-only-lemonway-api-key
    LEDGERWAY_SIMULATOR_URL: http://lemonway-sim:3010
    LEDGERWAY_SIMULATOR_API_KEY: *simulator-key
    LEDGERWAY_SMS_URL: http://lemonway-sim:3010/_sim/sms
    LEDGERWAY_SMS_TOKEN: *simulator-key
    LEDGERWAY_LEMONWAY_WEBHOOK_TOKEN: demo-only-lemonway-webhook-token
    LEDGERWAY_SETTLING_WINDOW: 2s
    PGHOST: postgres
    PGDATABASE: ledgerway
    PGPASSWORD: &password demo-only-password

services:
  postgres:
    image: ${POSTGRES_IMAGE:-postgres:18}
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: *password
      OWNER_PASSWORD: *password
      LEDGER_PASSWORD: *password
      ORCHESTRATOR_PASSWORD: *password
      P2P_WORKER_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql
      - ./charts/ledgerway/files/roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro

  migrate:
    <<: *ledgerway
    restart: "no"
    depends_on: [postgres]
    command:
      - migrate
      - --database-url=user=ledgerway_owner
      - --wait=2m
      - --sandbox
      - --ledger-role=ledgerway_ledger
      - --orchestrator-role=ledgerway_orchestrator
      - --p2p-worker-role=ledgerway_p2p_worker

  ledger:
    <<: *ledgerway
    command: [ledger, --database-url=user=ledgerway_ledger]

  p2p-worker:
    <<: *ledgerway
    command: [p2p-worker, --database-url=user=ledgerway_p2p_worker]

  orchestrator:
    <<: *ledgerway
    command: [orchestrator, --database-url=user=ledgerway_orchestrator]
    ports: ["127.0.0.1:3004:3004"]
    healthcheck:
      test: [CMD, ledgerway, smoke, --timeout=5s, "http://127.0.0.1:3004", "http://ledger:3002", "http://p2p-worker:3006"]
      interval: 5s

  lemonway-sim:
    image: ${REGISTRY:-localhost}/lemonway-sim:${VERSION:-dev}
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    command: ["--listen=:3010", --data=/data, --seed=/seed.yaml]
    environment:
      LEMONWAY_SIM_API_KEY: *simulator-key
      LEMONWAY_SIM_WEBHOOK_URL: http://orchestrator:3004/v1/lemonway-webhooks?token=demo-only-lemonway-webhook-token
    volumes:
      - lemonway:/data
      - ./k8s/examples/simulator-seed.yaml:/seed.yaml:ro
    ports: ["127.0.0.1:3010:3010"]

volumes:
  postgres:
  lemonway:
