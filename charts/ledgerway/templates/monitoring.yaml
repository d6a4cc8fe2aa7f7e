{{- $labels := .Values.monitoring.labels }}
{{- if .Values.monitoring.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "ledgerway.metadata" (list . "monitoring") | nindent 2 }}
  {{- with $labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: {{ quote .Release.Name }}
  endpoints:
    - port: metrics
      interval: 30s
      # The alerts and the dashboard select by this.
      relabelings:
        - {action: replace, targetLabel: job, replacement: ledgerway}
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "ledgerway.metadata" (list . "monitoring") | nindent 2 }}
  {{- with $labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | replace `{job="ledgerway"` (printf `{job="ledgerway", namespace=%q` .Release.Namespace) | trim | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "ledgerway.metadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  ledgerway.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
