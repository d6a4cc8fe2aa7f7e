# A production install on the database of cloudnative-pg.yaml. Add your rules with --set-file rules=FILE.
existingSecret: ledgerway

database:
  host: ledgerway-db-rw
  caSecret: ledgerway-db-ca

# Lemonway gives you both. Add its key to the Secret as lemonway-api-key.
lemonway:
  url: https://lemonway.example/mb/YOU/prod/directkitrest
  tokenURL: https://lemonway.example/oauth/api/v1/oauth/token

orchestrator:
  autoscaling:
    enabled: true
  settings:
    oidc-key-set-url: https://id.example.com/realms/wallet/protocol/openid-connect/certs
    oidc-issuer: https://id.example.com/realms/wallet
    oidc-audience: ledgerway
    oidc-roles-claim: realm_access.roles
    oidc-client-id: ledgerway-console
    trusted-proxy: [10.0.0.0/8]

ingress:
  enabled: true
  className: traefik
  host: pay.example.com
  tlsSecret: pay-example-com

networkPolicy:
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}

monitoring:
  serviceMonitor: true
  alerts: true
  dashboard: true
  labels: {release: kube-prometheus-stack}

global:
  otel:
    OTEL_EXPORTER_OTLP_ENDPOINT: http://collector.monitoring:4318
    OTEL_TRACES_SAMPLER: traceidratio
    OTEL_TRACES_SAMPLER_ARG: "0.05"
