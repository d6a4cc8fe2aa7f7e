{{- /* A pod whose Secret is missing waits for ever. This one mounts them as optional, and says which is. */}}
{{- if not .Values.demoSecrets }}
{{- $needed := list }}
{{- $roles := list "owner" }}
{{- range $service, $_ := include "ledgerway.services" . | fromYaml }}
{{- $roles = append $roles $service }}
{{- range $flag, $source := get (include "ledgerway.secretFlags" $ | fromYaml) $service }}
{{- if not $source.optional }}{{ $needed = append $needed (printf "%s/%s" $.Values.existingSecret ($source.key | default $flag)) }}{{ end }}
{{- end }}
{{- end }}
{{- range $roles }}
{{- $secret := include "ledgerway.roleSecret" (list $ .) }}
{{- $needed = concat $needed (list (print $secret "/username") (print $secret "/password")) }}
{{- end }}
{{- with .Values.database.caSecret }}{{ $needed = append $needed (print . "/ca.crt") }}{{ end }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "ledgerway.metadata" (list . "verify-secrets") | nindent 2 }}
  annotations:
    {{- include "ledgerway.hookAnnotations" . | nindent 4 }}
    helm.sh/hook-weight: "-1"
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "ledgerway.labels" (list . "verify-secrets") | nindent 8 }}
    spec:
      {{- include "ledgerway.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: verify-secrets
          {{- include "ledgerway.tool" . | nindent 10 }}
          args: {{- concat (list "secrets" "verify") (uniq $needed) | toYaml | nindent 12 }}
          volumeMounts:
            - {name: secrets, mountPath: /secrets}
      volumes:
        - name: secrets
          projected:
            sources:
              {{- range uniq $needed }}
              - secret: {name: {{ dir . | quote }}, optional: true, items: [{key: {{ base . }}, path: {{ . }}}]}
              {{- end }}
{{- end }}
