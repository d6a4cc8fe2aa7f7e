{{- range $service, $ports := include "ledgerway.services" . | fromYaml }}
{{- $self := list $ $service }}
{{- $values := get $.Values $service }}
{{- $readsRules := ne $service "ledger" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "ledgerway.metadata" $self | nindent 2 }}
spec:
  {{- if not $values.autoscaling.enabled }}
  replicas: {{ $values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: {{ $.Values.pods.maxSurge }}}
  selector:
    matchLabels: {{- include "ledgerway.labels" $self | nindent 6 }}
  template:
    metadata:
      labels: {{- include "ledgerway.labels" $self | nindent 8 }}
      annotations:
        kubectl.kubernetes.io/default-container: {{ $service }}
        {{- if $readsRules }}
        {{- /* In the pod itself, so that an upgrade cannot change what an old pod reads when it restarts. */}}
        {{- dict "ledgerway/rules" (include "ledgerway.rules" $) | toYaml | nindent 8 }}
        {{- end }}
        {{- with $.Values.pods.annotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "ledgerway.pod" $ | nindent 6 }}
      # After the drain come requests in progress, a call to Lemonway and the last spans.
      terminationGracePeriodSeconds: {{ add $.Values.pods.drainSeconds 60 }}
      topologySpreadConstraints:
        {{- range $.Values.pods.spreadAcross }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: {{ $.Values.pods.whenUnsatisfiable }}
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "ledgerway.labels" $self | nindent 14 }}
        {{- end }}
      {{- if not (include "ledgerway.migratesInHook" $) }}
      initContainers: {{- include "ledgerway.migrator" $ | nindent 8 }}
      {{- end }}
      containers:
        - name: {{ $service }}
          image: {{ include "ledgerway.image" $ }}
          {{- include "ledgerway.container" $ | nindent 10 }}
          args: [{{ $service }}]
          env: {{- include "ledgerway.env" $self | nindent 12 }}
          ports:
            - {name: http, containerPort: {{ $ports.http }}}
            - {name: metrics, containerPort: {{ $ports.metrics }}}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml $values.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $readsRules }}
            - {name: rules, mountPath: /etc/ledgerway}
            {{- end }}
            {{- if $.Values.database.caSecret }}
            - {name: database-ca, mountPath: /etc/database}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
        {{- if $readsRules }}
        - name: rules
          downwardAPI:
            items:
              - path: rules.yaml
                fieldRef: {fieldPath: "metadata.annotations['ledgerway/rules']"}
        {{- end }}
        {{- with include "ledgerway.caVolume" $ }}{{ nindent 8 . }}{{ end }}
{{- end }}
