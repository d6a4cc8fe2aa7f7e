{{- define "ledgerway.fromComponents" -}}
- podSelector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: {{ toJson (last .) }}}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $tools := list "test" }}
{{- if .Values.sandbox }}{{ $tools = append $tools "harness" }}{{ end }}
{{- $callers := dict "ledger" (concat (list "orchestrator" "p2p-worker") $tools) "p2p-worker" (prepend $tools "orchestrator") "orchestrator" $tools }}
{{- range $service, $ports := include "ledgerway.services" . | fromYaml }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "ledgerway.metadata" (list $ $service) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "ledgerway.labels" (list $ $service) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ $ports.http }}}]
      from: {{- include "ledgerway.fromComponents" (list $ (get $callers $service)) | nindent 8 }}
    {{- if eq $service "orchestrator" }}
    - ports: [{port: {{ $ports.http }}}]
      {{- with $.Values.networkPolicy.apiFrom }}
      from:
        {{- toYaml . | nindent 8 }}
        {{- if include "ledgerway.simulated" $ }}
        - podSelector:
            matchLabels: {{- include "lemonway-sim.labels" $ | nindent 14 }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- with $.Values.networkPolicy.metricsFrom }}
    - ports: [{port: {{ $ports.metrics }}}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
{{- end }}

{{- if .Values.postgresql.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "ledgerway.metadata" (list . "postgresql") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "ledgerway.labels" (list . "postgresql") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 5432}]
      from: {{- include "ledgerway.fromComponents" (list . (list "ledger" "orchestrator" "p2p-worker")) | nindent 8 }}
{{- end }}

{{- if include "ledgerway.simulated" . }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "ledgerway.metadata" (list . "lemonway-sim") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "lemonway-sim.labels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 3010}]
      from: {{- include "ledgerway.fromComponents" (list . $callers.ledger) | nindent 8 }}
{{- end }}
{{- end }}
