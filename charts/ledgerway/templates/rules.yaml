apiVersion: v1
kind: ConfigMap
metadata: {{- include "ledgerway.metadata" (list . "rules") | nindent 2 }}
data: {{- dict "rules.yaml" (include "ledgerway.rules" .) | toYaml | nindent 2 }}
