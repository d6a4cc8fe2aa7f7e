{{- /* Refuses values that cannot work or are unsafe. It renders nothing. */}}
{{- $v := .Values }}
{{- $simulator := get $v "lemonway-sim" }}
{{- $exposed := or $v.ingress.enabled $v.httpRoute.enabled }}

{{- if not $v.existingSecret }}
{{- fail "No secrets: run `ledgerway secrets new | kubectl create -f -` in this namespace, and set existingSecret=ledgerway. For a sandbox, use values-demo.yaml." }}
{{- end }}
{{- if not (or $v.database.host $v.postgresql.enabled) }}
{{- fail "No database: set database.host. For a sandbox, use values-demo.yaml." }}
{{- end }}
{{- if and $v.database.host $v.postgresql.enabled }}
{{- fail "Two databases: clear database.host, or set postgresql.enabled=false." }}
{{- end }}

{{- range $name, $on := dict "demoSecrets" $v.demoSecrets "postgresql.enabled" $v.postgresql.enabled "lemonway-sim.enabled" $simulator.enabled "harness.enabled" $v.harness.enabled }}
{{- if and $on (not $v.sandbox) }}
{{- fail (printf "%s is only for a sandbox: turn it off or, if this money is not real, set sandbox=true." $name) }}
{{- end }}
{{- end }}
{{- if and $v.demoSecrets $exposed }}
{{- fail "Anyone can read the demo's secrets: before exposing a sandbox, set demoSecrets=false and make your own with `ledgerway secrets new`." }}
{{- end }}

{{- range $service, $flags := include "ledgerway.secretFlags" . | fromYaml }}
{{- range $flag, $_ := $flags }}
{{- if hasKey (get $v $service).settings $flag }}
{{- fail (printf "%s is a secret, so it belongs in Secret %s: remove it from %s.settings." $flag $v.existingSecret $service) }}
{{- end }}
{{- end }}
{{- end }}

{{- if ne (empty $v.lemonway.url) (empty $v.lemonway.tokenURL) }}
{{- fail "Set both lemonway.url and lemonway.tokenURL, or neither to run without EUR." }}
{{- end }}
{{- if $simulator.enabled }}
{{- if $v.lemonway.url }}
{{- fail "Two providers: clear lemonway.url, or set lemonway-sim.enabled=false." }}
{{- end }}
{{- if ne $simulator.existingSecret $v.existingSecret }}
{{- fail (printf "The simulator must share the services' API key: set lemonway-sim.existingSecret=%s." $v.existingSecret) }}
{{- end }}
{{- $seeded := list }}
{{- range $simulator.seed.wallets }}{{ $seeded = append $seeded (toString .id) }}{{ end }}
{{- range (include "ledgerway.rules" . | fromYaml).businessRules | default dict | dig "technicalWallets" dict }}
{{- if not (has (toString .lemonwayId) $seeded) }}
{{- fail (printf "The simulator lacks a technical wallet of the rules: add {id: %v, status: 16} to lemonway-sim.seed.wallets." .lemonwayId) }}
{{- end }}
{{- end }}
{{- end }}

{{- if and $v.ingress.enabled (not $v.ingress.host) }}
{{- fail "Set ingress.host to the API's public name." }}
{{- end }}
{{- if and $v.httpRoute.enabled (not $v.httpRoute.parentRefs) }}
{{- fail "Set httpRoute.parentRefs to the Gateway that serves the API." }}
{{- end }}
{{- if and $v.monitoring.serviceMonitor $v.networkPolicy.enabled (not $v.networkPolicy.metricsFrom) }}
{{- fail "Prometheus could not reach the metrics: add its namespace to networkPolicy.metricsFrom." }}
{{- end }}
