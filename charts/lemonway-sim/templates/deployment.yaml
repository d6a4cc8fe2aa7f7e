{{- $image := .Values.global.image -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "lemonway-sim.name" . }}
  labels: {{- include "lemonway-sim.labels" . | nindent 4 }}
spec:
  # Two pods would keep two sets of books.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "lemonway-sim.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "lemonway-sim.labels" . | nindent 8 }}
      annotations:
        checksum/settings: {{ list .Values.seed .Values.apiKey | toJson | sha256sum }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- with $image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: lemonway-sim
          image: {{ $image.registry }}/lemonway-sim:{{ $image.tag | default .Chart.AppVersion }}
          imagePullPolicy: {{ $image.pullPolicy }}
          args:
            - --listen=:3010
            - --seed=/etc/lemonway-sim/seed.yaml
            {{- if .Values.persistence.enabled }}
            - --data=/data
            {{- end }}
          env:
            - name: LEMONWAY_SIM_API_KEY
              valueFrom:
                secretKeyRef: {name: {{ include "lemonway-sim.secret" . }}, key: lemonway-api-key}
            {{- with .Values.webhookURL }}
            - name: WEBHOOK_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ include "lemonway-sim.secret" $ }}, key: lemonway-webhook-token, optional: true}
            - {name: LEMONWAY_SIM_WEBHOOK_URL, value: {{ tpl . $ | quote }}}
            {{- end }}
            {{- range $name, $value := .Values.global.otel }}
            - {name: {{ $name }}, value: {{ quote $value }}}
            {{- end }}
          ports:
            - {name: http, containerPort: 3010}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: seed, mountPath: /etc/lemonway-sim}
            {{- if .Values.persistence.enabled }}
            - {name: data, mountPath: /data}
            {{- end }}
      volumes:
        - name: seed
          configMap: {name: {{ include "lemonway-sim.name" . }}}
        {{- if .Values.persistence.enabled }}
        - name: data
          persistentVolumeClaim: {claimName: {{ include "lemonway-sim.name" . }}}
        {{- end }}
