apiVersion: v1
kind: Service
metadata:
  name: {{ include "lemonway-sim.name" . }}
  labels: {{- include "lemonway-sim.labels" . | nindent 4 }}
spec:
  selector: {{- include "lemonway-sim.labels" . | nindent 4 }}
  ports:
    - {name: http, port: 3010, targetPort: http}
