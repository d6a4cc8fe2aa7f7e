{{- range $service, $_ := include "ledgerway.services" . | fromYaml }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "ledgerway.metadata" (list $ $service) | nindent 2 }}
spec:
  maxUnavailable: {{ $.Values.pods.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "ledgerway.labels" (list $ $service) | nindent 6 }}
{{- end }}
