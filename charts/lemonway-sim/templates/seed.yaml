apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "lemonway-sim.name" . }}
  labels: {{- include "lemonway-sim.labels" . | nindent 4 }}
data:
  seed.yaml: {{ toJson .Values.seed | quote }}
