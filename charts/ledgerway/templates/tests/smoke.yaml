apiVersion: v1
kind: Pod
metadata:
  {{- include "ledgerway.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "ledgerway.pod" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "ledgerway.tool" . | nindent 6 }}
      args:
        {{- include "ledgerway.smokeArgs" . | nindent 8 }}
      {{- if .Values.sandbox }}
        - --pay
      env: {{- include "ledgerway.fromSecret" (list "LEDGERWAY_JWT_SECRET" .Values.existingSecret "jwt-secret") | nindent 8 }}
      {{- end }}
