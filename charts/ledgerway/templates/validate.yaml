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
{{- if not (regexMatch `^([\w.-]*|\[?([[:xdigit:]]*:){2,}[[:xdigit:].]*\]?)$` $v.database.host) }}
{{- fail "database.host takes only a name or an IP address: put the port in database.port, and the database in database.name." }}
{{- end }}

{{- $rulesText := include "ledgerway.rules" . }}
{{- $rules := fromYaml $rulesText }}
{{- with $rules.Error }}
{{- fail (printf "rules is not a YAML mapping: give the file's text, with --set-file rules=FILE, and correct this: %s" .) }}
{{- end }}
{{- /* Kubernetes allows 256 KiB of annotations, and kubectl keeps the whole Deployment in one. */}}
{{- if gt (len $rulesText) 131072 }}
{{- fail "rules is longer than the 128 KiB that a pod can carry: shorten it." }}
{{- end }}

{{- range $name, $on := dict "demoSecrets" $v.demoSecrets "postgresql.enabled" $v.postgresql.enabled "lemonway-sim.enabled" $simulator.enabled "harness.enabled" $v.harness.enabled }}
{{- if and $on (not $v.sandbox) }}
{{- fail (printf "%s is only for a sandbox: turn it off or, if this money is not real, set sandbox=true." $name) }}
{{- end }}
{{- end }}
{{- if and $v.demoSecrets $exposed }}
{{- fail "Anyone can read the demo's secrets: before exposing a sandbox, set demoSecrets=false and make your own with `ledgerway secrets new`." }}
{{- end }}

{{- $secretFlags := list "simulator-api-key" }}
{{- range include "ledgerway.secretFlags" . | fromYaml }}{{ $secretFlags = concat $secretFlags (keys .) }}{{ end }}
{{- range $service := list "ledger" "orchestrator" "p2p-worker" }}
{{- $values := get $v $service }}
{{- range $flag, $_ := $values.settings }}
{{- if eq $flag "database-url" }}
{{- fail (printf "The chart makes database-url from the database values and the role's Secret: remove it from %s.settings." $service) }}
{{- else if has $flag $secretFlags }}
{{- fail (printf "%s is a secret, so it belongs in Secret %s: remove it from %s.settings." $flag $v.existingSecret $service) }}
{{- end }}
{{- end }}
{{- with $values.autoscaling }}
{{- if and .enabled (gt (int .minReplicas) (int .maxReplicas)) }}
{{- fail (printf "%s.autoscaling.minReplicas is above maxReplicas: lower the first, or raise the second." $service) }}
{{- end }}
{{- end }}
{{- end }}
{{- range $name, $_ := pick $v.database.parameters "password" "sslpassword" }}
{{- fail (printf "%s is a secret, so it belongs in a Secret: remove it from database.parameters." $name) }}
{{- end }}
{{- if regexMatch "^0+%?$" (toString $v.pods.maxSurge) }}
{{- fail "A roll-out starts a new pod before it stops an old one: set pods.maxSurge above 0." }}
{{- end }}

{{- $worker := (get $v "p2p-worker").settings }}
{{- $simulatorHost := (get $v.orchestrator.settings "simulator-url" | urlParse).host }}
{{- range $name, $url := dict "lemonway.url" $v.lemonway.url "lemonway.tokenURL" $v.lemonway.tokenURL "p2p-worker.settings.lemonway-url" (get $worker "lemonway-url") "p2p-worker.settings.lemonway-token-url" (get $worker "lemonway-token-url") }}
{{- if $url }}
{{- $host := (urlParse $url).host }}
{{- if and $v.sandbox (not (hasPrefix "sandbox" $host)) (ne $host $simulatorHost) }}
{{- fail (printf "A sandbox must not move real euros: point %s at a host whose name begins with sandbox, or at the simulator in orchestrator.settings.simulator-url." $name) }}
{{- else if not (or $v.sandbox (hasPrefix "https://" $url)) }}
{{- fail (printf "Lemonway's key would travel in clear: begin %s with https://." $name) }}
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
{{- range $rules.businessRules | default dict | dig "technicalWallets" dict }}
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
