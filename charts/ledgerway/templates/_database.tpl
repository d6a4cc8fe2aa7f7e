{{/* Takes the root and a role. */}}
{{- define "ledgerway.roleSecret" -}}
{{- $values := (first .).Values -}}
{{ get $values.database.secrets (last .) | default (printf "%s-db-%s" $values.existingSecret (last .)) }}
{{- end }}

{{/* Connects as a role, whose password stays out of the URL and so needs no escaping. Takes the root and the role. */}}
{{- define "ledgerway.databaseEnv" -}}
{{- $root := first . }}
{{- $database := $root.Values.database }}
{{- $host := ternary (printf "[%s]" (trimAll "[]" $database.host)) $database.host (contains ":" $database.host) }}
{{- $server := printf "%s:%d/%s" $host (int $database.port) $database.name }}
{{- $query := list (print "sslmode=" $database.sslMode) }}
{{- if $root.Values.postgresql.enabled }}
{{- $server = printf "%s-postgresql:5432/ledgerway" (include "ledgerway.name" $root) }}
{{- $query = list "sslmode=disable" }}
{{- else if $database.caSecret }}
{{- $query = append $query "sslrootcert=/etc/database/ca.crt" }}
{{- end }}
{{- range $name, $value := $database.parameters }}
{{- $query = append $query (printf "%s=%s" $name (include "ledgerway.text" $value | urlquery | replace "+" "%20")) }}
{{- end -}}
- {name: DATABASE_URL, value: {{ printf "postgres://%s?%s" $server (join "&" $query) | quote }}}
{{ include "ledgerway.fromSecret" (list "PGUSER" (include "ledgerway.roleSecret" .) "username") }}
{{ include "ledgerway.fromSecret" (list "PGPASSWORD" (include "ledgerway.roleSecret" .) "password") }}
{{- end }}

{{- define "ledgerway.caVolume" -}}
{{- with .Values.database.caSecret -}}
- name: database-ca
  secret:
    secretName: {{ . }}
    items: [{key: ca.crt, path: ca.crt}]
{{- end }}
{{- end }}

{{- define "ledgerway.migrator" -}}
- name: migrate
  {{- include "ledgerway.tool" . | nindent 2 }}
  args: [migrate, --wait=2m{{ if .Values.sandbox }}, --sandbox{{ end }}]
  env:
    {{- include "ledgerway.databaseEnv" (list . "owner") | nindent 4 }}
    {{- range $service, $_ := include "ledgerway.services" . | fromYaml }}
    {{- $variable := include "ledgerway.variable" (print $service "-role") }}
    {{- include "ledgerway.fromSecret" (list $variable (include "ledgerway.roleSecret" (list $ $service)) "username") | nindent 4 }}
    {{- end }}
  {{- if .Values.database.caSecret }}
  volumeMounts:
    - {name: database-ca, mountPath: /etc/database}
  {{- end }}
{{- end }}
