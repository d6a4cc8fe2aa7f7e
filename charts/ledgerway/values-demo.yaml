# A sandbox with everything in it: PostgreSQL, the Lemonway simulator and public secrets.
sandbox: true
demoSecrets: true
existingSecret: ledgerway-demo

postgresql:
  enabled: true

lemonway-sim:
  enabled: true
  existingSecret: ledgerway-demo
  webhookURL: 'http://{{ include "ledgerway.name" . }}-orchestrator:3004/v1/lemonway-webhooks?token=$(WEBHOOK_TOKEN)'
  persistence:
    enabled: true
  seed:
    wallets:
      - {id: Main, status: 16}
      - {id: Bricks-Checkout.com, status: 16}
      - {id: gift_card_waiting_to_be_claimed, status: 16}
      - {id: Referrals, status: 16}
      - {id: SoldeBooste, status: 16}
      - {id: CollecteDGFIP, status: 16}

# Small enough for a laptop.
ledger:
  resources: &small
    requests: {cpu: 50m, memory: 128Mi}
orchestrator:
  resources: *small
p2p-worker:
  resources: *small
pods:
  drainSeconds: 5
  maxSurge: 100%
