{{- range $service, $ports := include "ledgerway.services" . | fromYaml }}
---
apiVersion: v1
kind: Service
metadata: {{- include "ledgerway.metadata" (list $ $service) | nindent 2 }}
spec:
  selector: {{- include "ledgerway.labels" (list $ $service) | nindent 4 }}
  ports:
    - {name: http, port: {{ $ports.http }}, targetPort: http}
    - {name: metrics, port: {{ $ports.metrics }}, targetPort: metrics}
{{- end }}
