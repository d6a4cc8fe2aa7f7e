{{- if include "ledgerway.migratesInHook" . }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "ledgerway.metadata" (list . "migrate") | nindent 2 }}
  annotations: {{- include "ledgerway.hookAnnotations" . | nindent 4 }}
spec:
  # The migrator itself waits for the database and for locks.
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "ledgerway.labels" (list . "migrate") | nindent 8 }}
    spec:
      {{- include "ledgerway.pod" . | nindent 6 }}
      restartPolicy: Never
      containers: {{- include "ledgerway.migrator" . | nindent 8 }}
      {{- with include "ledgerway.caVolume" . }}
      volumes: {{- nindent 8 . }}
      {{- end }}
{{- end }}
