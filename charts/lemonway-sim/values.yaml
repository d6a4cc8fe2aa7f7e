global:
  image:
    # -- The registry and path that hold the image.
    registry: ghcr.io/ledgerway
    # -- Defaults to the chart's appVersion.
    tag: ""
    # -- Always, IfNotPresent or Never.
    pullPolicy: IfNotPresent
    # -- Names of the Secrets that open the registry.
    pullSecrets: []
  # -- Variables for traces, such as `OTEL_EXPORTER_OTLP_ENDPOINT`.
  otel: {}

# -- The key that buys tokens and opens the control API. Set this or `existingSecret`.
apiKey: ""
# -- A Secret with the key `lemonway-api-key`. It may be a template.
existingSecret: ""
# -- Where notifications go. It may be a template, and `$(WEBHOOK_TOKEN)` stands for the Secret's `lemonway-webhook-token`.
webhookURL: ""
# -- The wallets and settings that each world starts with.
seed: {}

persistence:
  # -- Keep the books when the pod is replaced.
  enabled: false
  # -- The volume's size.
  size: 1Gi
  # -- Defaults to the cluster's.
  storageClass: ""

# -- Requests and limits.
resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 1Gi}
