{{- if .Values.httpRoute.enabled }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{- include "ledgerway.metadata" (list . "orchestrator") | nindent 2 }}
spec:
  parentRefs: {{- toYaml .Values.httpRoute.parentRefs | nindent 4 }}
  hostnames: {{ toJson .Values.httpRoute.hostnames }}
  rules:
    - backendRefs:
        - {name: {{ include "ledgerway.name" . }}-orchestrator, port: 3004}
{{- end }}
