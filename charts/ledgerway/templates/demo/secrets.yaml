{{- /* `ledgerway secrets verify` knows these by their prefix, and keeps them out of other installs. */}}
{{- if .Values.demoSecrets }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Values.existingSecret }}
  labels: {{- include "ledgerway.labels" (list . "secrets") | nindent 4 }}
stringData:
  {{- range list "service-token" "jwt-secret" "pin-key" "lemonway-api-key" "lemonway-webhook-token" }}
  {{ . }}: demo-only-{{ . }}-that-anyone-can-read
  {{- end }}
{{- range list "owner" "ledger" "orchestrator" "p2p-worker" }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/basic-auth
metadata:
  name: {{ include "ledgerway.roleSecret" (list $ .) }}
  labels: {{- include "ledgerway.labels" (list $ "secrets") | nindent 4 }}
stringData:
  username: ledgerway_{{ replace "-" "_" . }}
  password: demo-only-{{ . }}
{{- end }}
{{- end }}
