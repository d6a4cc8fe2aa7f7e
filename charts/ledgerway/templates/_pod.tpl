{{/* What every pod's spec has. */}}
{{- define "ledgerway.pod" -}}
automountServiceAccountToken: false
# The variables that Kubernetes derives from Services' names could pass for settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.global.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick .Values.pods "nodeSelector" "tolerations" "priorityClassName" }}
{{- with $value }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}

{{/* What every container has. */}}
{{- define "ledgerway.container" -}}
imagePullPolicy: {{ .Values.global.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* Takes the root and a program. */}}
{{- define "ledgerway.imageOf" -}}
{{- $image := (first .).Values.global.image -}}
{{ $image.registry }}/{{ last . }}:{{ $image.tag | default (first .).Chart.AppVersion }}
{{- end }}

{{- define "ledgerway.image" -}}
{{ .Values.image | default (include "ledgerway.imageOf" (list . "ledgerway")) }}
{{- end }}

{{/* A container that runs one short command of the ledgerway image. */}}
{{- define "ledgerway.tool" -}}
image: {{ include "ledgerway.image" . }}
{{ include "ledgerway.container" . }}
resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 256Mi}
{{- end }}

{{/* A variable from a Secret. Takes the variable, the Secret and its key. */}}
{{- define "ledgerway.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 }}}
{{- end }}
