{{/* What every name begins with. It leaves room for the longest suffix. */}}
{{- define "ledgerway.name" -}}
{{ ternary .Release.Name (printf "%s-ledgerway" .Release.Name) (contains "ledgerway" .Release.Name) | trunc 40 | trimSuffix "-" }}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "ledgerway.labels" -}}
app.kubernetes.io/name: ledgerway
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* The name and labels of a component's resource. Takes the root and the component. */}}
{{- define "ledgerway.metadata" -}}
name: {{ include "ledgerway.name" (first .) }}-{{ last . }}
labels: {{- include "ledgerway.labels" . | nindent 2 }}
{{- end }}

{{- define "ledgerway.simulated" -}}
{{ if index .Values "lemonway-sim" "enabled" }}true{{ end }}
{{- end }}

{{- define "ledgerway.simulatorURL" -}}
http://{{ include "lemonway-sim.name" . }}:3010
{{- end }}

{{/* The services that run, and their ports, as YAML. */}}
{{- define "ledgerway.services" -}}
ledger: {http: 3002, metrics: 9002}
orchestrator: {http: 3004, metrics: 9004}
{{- if or .Values.lemonway.url (include "ledgerway.simulated" .) }}
p2p-worker: {http: 3006, metrics: 9006}
{{- end }}
{{- end }}

{{/* A service's address, or nothing if it does not run. Takes the root and the service. */}}
{{- define "ledgerway.url" -}}
{{- with get (include "ledgerway.services" (first .) | fromYaml) (last .) -}}
http://{{ include "ledgerway.name" (first $) }}-{{ last $ }}:{{ .http }}
{{- end }}
{{- end }}

{{- define "ledgerway.rules" -}}
{{ .Values.rules | default (ternary (.Files.Get "files/example-rules.yaml") "" .Values.sandbox) }}
{{- end }}

{{/* A hook that waited for the bundled database would keep it from being created. */}}
{{- define "ledgerway.migratesInHook" -}}
{{ if and (eq .Values.migrations.runAs "hook") (not .Values.postgresql.enabled) }}true{{ end }}
{{- end }}

{{- define "ledgerway.hookAnnotations" -}}
helm.sh/hook: pre-install,pre-upgrade
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
helm.sh/hook-output-log-policy: hook-failed
{{- end }}

{{/* The command that waits until every service is ready. */}}
{{- define "ledgerway.smokeArgs" -}}
- smoke
{{- range list "orchestrator" "ledger" "p2p-worker" }}
{{- with include "ledgerway.url" (list $ .) }}
- {{ . }}
{{- end }}
{{- end }}
{{- if include "ledgerway.simulated" . }}
- {{ include "ledgerway.simulatorURL" . }}
{{- end }}
{{- end }}
