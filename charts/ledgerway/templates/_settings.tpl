{{/* A flag's variable. */}}
{{- define "ledgerway.variable" -}}
LEDGERWAY_{{ . | upper | replace "-" "_" }}
{{- end }}

{{/* A value as a flag takes it. Helm would print a million as 1e+06. */}}
{{- define "ledgerway.text" -}}
{{ if kindIs "string" . }}{{ . }}{{ else if kindIs "slice" . }}{{ join "," . }}{{ else }}{{ toJson . }}{{ end }}
{{- end }}

{{/* The flags that the chart works out for each service, as YAML. A service's settings override them. */}}
{{- define "ledgerway.wiring" -}}
{{- $simulator := and (include "ledgerway.simulated" .) (include "ledgerway.simulatorURL" .) -}}
ledger: {}
orchestrator:
  rules: /etc/ledgerway/rules.yaml
  ledger-url: {{ include "ledgerway.url" (list . "ledger") }}
  {{- if and .Values.ingress.enabled .Values.ingress.tlsSecret }}
  public-url: https://{{ .Values.ingress.host }}
  {{- end }}
  {{- with include "ledgerway.url" (list . "p2p-worker") }}
  p2p-worker-url: {{ . }}
  {{- end }}
  {{- with $simulator }}
  simulator-url: {{ . }}
  sms-url: {{ . }}/_sim/sms
  {{- end }}
p2p-worker:
  rules: /etc/ledgerway/rules.yaml
  ledger-url: {{ include "ledgerway.url" (list . "ledger") }}
  {{- with $simulator }}
  lemonway-url: {{ . }}/mb/default/dev/directkitrest
  lemonway-token-url: {{ . }}/oauth/api/v1/oauth/token
  lemonway-concurrency: 256
  lemonway-rate: 0
  lemonway-timeout: 5s
  lease: 15s
  settling-window: 2s
  backoff: 200ms
  max-backoff: 10s
  {{- else }}
  lemonway-url: {{ quote .Values.lemonway.url }}
  lemonway-token-url: {{ quote .Values.lemonway.tokenURL }}
  {{- end }}
{{- end }}

{{/* For each service, the flags that come from the main Secret, as YAML. A flag's key has its name, unless another is given. */}}
{{- define "ledgerway.secretFlags" -}}
ledger:
  service-token: {}
orchestrator:
  service-token: {}
  pin-key: {}
  jwt-secret: {optional: {{ and (hasKey .Values.orchestrator.settings "oidc-key-set-url") (not .Values.sandbox) }}}
  lemonway-webhook-token: {optional: true}
  oidc-client-secret: {optional: true}
  risk-token: {optional: true}
  top-up-secret: {optional: true}
  card-secret: {optional: true}
  {{- if include "ledgerway.simulated" . }}
  simulator-api-key: {key: lemonway-api-key}
  {{- end }}
  {{- if and (include "ledgerway.simulated" .) (not (hasKey .Values.orchestrator.settings "sms-url")) }}
  sms-token: {key: lemonway-api-key}
  {{- else }}
  sms-token: {optional: true}
  {{- end }}
p2p-worker:
  service-token: {}
  lemonway-api-key: {}
{{- end }}

{{/* A service's variables. Takes the root and the service. */}}
{{- define "ledgerway.env" -}}
{{- $root := first . }}
{{- $service := last . }}
{{- $flags := get (include "ledgerway.wiring" $root | fromYaml) $service }}
{{- $_ := set $flags "drain-delay" (printf "%ds" (int $root.Values.pods.drainSeconds)) }}
{{- range $flag, $value := (get $root.Values $service).settings }}
{{- $_ := set $flags $flag $value }}
{{- end }}
{{- include "ledgerway.databaseEnv" . }}
{{- range $flag, $source := get (include "ledgerway.secretFlags" $root | fromYaml) $service }}
- name: {{ include "ledgerway.variable" $flag }}
  valueFrom:
    secretKeyRef: {name: {{ quote $root.Values.existingSecret }}, key: {{ $source.key | default $flag }}{{ if $source.optional }}, optional: true{{ end }}}
{{- end }}
{{- range $flag, $value := $flags }}
- {name: {{ include "ledgerway.variable" $flag }}, value: {{ include "ledgerway.text" $value | quote }}}
{{- end }}
{{- range $name, $value := $root.Values.global.otel }}
- {name: {{ $name }}, value: {{ quote $value }}}
{{- end }}
- name: MEMORY_LIMIT_MIB
  valueFrom:
    resourceFieldRef: {resource: limits.memory, divisor: 1Mi}
# A million bytes for each MiB is 95% of the limit. The rest is for memory that Go does not count.
- {name: GOMEMLIMIT, value: "$(MEMORY_LIMIT_MIB)000000"}
{{- with $root.Values.pods.env }}
{{ toYaml . }}
{{- end }}
{{- end }}
