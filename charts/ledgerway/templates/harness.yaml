{{- if .Values.harness.enabled }}
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed, so each revision has its own.
  name: {{ include "ledgerway.name" . }}-harness-{{ .Release.Revision }}
  labels: {{- include "ledgerway.labels" (list . "harness") | nindent 4 }}
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "ledgerway.labels" (list . "harness") | nindent 8 }}
      annotations:
        kubectl.kubernetes.io/default-container: harness
    spec:
      {{- include "ledgerway.pod" . | nindent 6 }}
      restartPolicy: Never
      # Told to stop, it finishes its rounds and gives its verdict.
      terminationGracePeriodSeconds: 300
      initContainers:
        - name: wait
          {{- include "ledgerway.tool" . | nindent 10 }}
          args: {{- include "ledgerway.smokeArgs" . | nindent 12 }}
      containers:
        - name: harness
          image: {{ include "ledgerway.imageOf" (list . "ledgerway-load") }}
          {{- include "ledgerway.container" . | nindent 10 }}
          args: {{ toJson .Values.harness.args }}
          env:
            - {name: LEDGERWAY_URL, value: {{ include "ledgerway.url" (list . "orchestrator") | quote }}}
            - {name: LEDGERWAY_LEDGER_URL, value: {{ include "ledgerway.url" (list . "ledger") | quote }}}
            {{- include "ledgerway.fromSecret" (list "LEDGERWAY_JWT_SECRET" .Values.existingSecret "jwt-secret") | nindent 12 }}
            {{- include "ledgerway.fromSecret" (list "LEDGERWAY_SERVICE_TOKEN" .Values.existingSecret "service-token") | nindent 12 }}
            {{- if include "ledgerway.simulated" . }}
            - {name: LEDGERWAY_P2P_WORKER_URL, value: {{ include "ledgerway.url" (list . "p2p-worker") | quote }}}
            - {name: LEMONWAY_SIM_URL, value: {{ include "ledgerway.simulatorURL" . | quote }}}
            {{- include "ledgerway.fromSecret" (list "LEMONWAY_SIM_API_KEY" .Values.existingSecret "lemonway-api-key") | nindent 12 }}
            {{- end }}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 1Gi}
{{- end }}
