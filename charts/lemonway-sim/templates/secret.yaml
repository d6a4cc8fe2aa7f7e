{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "lemonway-sim.name" . }}
  labels: {{- include "lemonway-sim.labels" . | nindent 4 }}
stringData:
  lemonway-api-key: {{ required "Set apiKey to a key of your choice, or existingSecret to a Secret that has the key lemonway-api-key." .Values.apiKey | quote }}
{{- end }}
