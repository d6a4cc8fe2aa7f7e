{{- define "lemonway-sim.name" -}}
{{ ternary .Release.Name (printf "%s-lemonway-sim" .Release.Name) (contains "lemonway-sim" .Release.Name) | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "lemonway-sim.labels" -}}
app.kubernetes.io/name: lemonway-sim
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "lemonway-sim.secret" -}}
{{ tpl .Values.existingSecret . | default (include "lemonway-sim.name" .) }}
{{- end }}
