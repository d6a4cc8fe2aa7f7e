# Generated from charts/ledgerway by 'make manifests'. Change it with an overlay.
---
# Source: ledgerway/templates/network-policy.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ledgerway-ledger
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: ledger
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: ledger
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 3002}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: ["orchestrator","p2p-worker","test"]}
---
# Source: ledgerway/templates/network-policy.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ledgerway-orchestrator
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: orchestrator
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: orchestrator
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 3004}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: ["test"]}
    - ports: [{port: 3004}]
---
# Source: ledgerway/templates/network-policy.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ledgerway-p2p-worker
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: p2p-worker
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: p2p-worker
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 3006}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: ["orchestrator","test"]}
---
# Source: ledgerway/templates/disruption-budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ledgerway-ledger
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: ledger
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: ledger
---
# Source: ledgerway/templates/disruption-budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ledgerway-orchestrator
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: orchestrator
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: orchestrator
---
# Source: ledgerway/templates/disruption-budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ledgerway-p2p-worker
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: p2p-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: p2p-worker
---
# Source: ledgerway/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: ledgerway-ledger
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: ledger
spec:
  selector:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: ledger
  ports:
    - {name: http, port: 3002, targetPort: http}
    - {name: metrics, port: 9002, targetPort: metrics}
---
# Source: ledgerway/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: ledgerway-orchestrator
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: orchestrator
spec:
  selector:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: orchestrator
  ports:
    - {name: http, port: 3004, targetPort: http}
    - {name: metrics, port: 9004, targetPort: metrics}
---
# Source: ledgerway/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: ledgerway-p2p-worker
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: p2p-worker
spec:
  selector:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: p2p-worker
  ports:
    - {name: http, port: 3006, targetPort: http}
    - {name: metrics, port: 9006, targetPort: metrics}
---
# Source: ledgerway/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledgerway-ledger
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: ledger
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: ledger
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ledgerway
        app.kubernetes.io/instance: "ledgerway"
        app.kubernetes.io/component: ledger
      annotations:
        kubectl.kubernetes.io/default-container: ledger
    spec:
      automountServiceAccountToken: false
      # The variables that Kubernetes derives from Services' names could pass for settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      # After the drain come requests in progress, a call to Lemonway and the last spans.
      terminationGracePeriodSeconds: 70
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
              app.kubernetes.io/component: ledger
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
              app.kubernetes.io/component: ledger
      initContainers:
        - name: migrate
          image: ghcr.io/ledgerway/ledgerway:v0.1.0
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          args: [migrate, --wait=2m]
          env:
            - {name: DATABASE_URL, value: "postgres://ledgerway-db-rw:5432/ledgerway?sslmode=verify-full&sslrootcert=/etc/database/ca.crt"}
            - name: PGUSER
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-owner", key: username}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-owner", key: password}
            - name: LEDGERWAY_LEDGER_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-ledger", key: username}
            - name: LEDGERWAY_ORCHESTRATOR_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-orchestrator", key: username}
            - name: LEDGERWAY_P2P_WORKER_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-p2p-worker", key: username}
          volumeMounts:
            - {name: database-ca, mountPath: /etc/database}
      containers:
        - name: ledger
          image: ghcr.io/ledgerway/ledgerway:v0.1.0
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args: [ledger]
          env:
            - {name: DATABASE_URL, value: "postgres://ledgerway-db-rw:5432/ledgerway?sslmode=verify-full&sslrootcert=/etc/database/ca.crt"}
            - name: PGUSER
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-ledger", key: username}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-ledger", key: password}
            - name: LEDGERWAY_SERVICE_TOKEN
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: service-token}
            - {name: LEDGERWAY_DRAIN_DELAY, value: "10s"}
            - name: MEMORY_LIMIT_MIB
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: 1Mi}
            # A million bytes for each MiB is 95% of the limit. The rest is for memory that Go does not count.
            - {name: GOMEMLIMIT, value: "$(MEMORY_LIMIT_MIB)000000"}
          ports:
            - {name: http, containerPort: 3002}
            - {name: metrics, containerPort: 9002}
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
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 500m
              memory: 256Mi
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: database-ca, mountPath: /etc/database}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
        - name: database-ca
          secret:
            secretName: ledgerway-db-ca
            items: [{key: ca.crt, path: ca.crt}]
---
# Source: ledgerway/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledgerway-orchestrator
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: orchestrator
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: orchestrator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ledgerway
        app.kubernetes.io/instance: "ledgerway"
        app.kubernetes.io/component: orchestrator
      annotations:
        kubectl.kubernetes.io/default-container: orchestrator
        ledgerway/rules: ""
    spec:
      automountServiceAccountToken: false
      # The variables that Kubernetes derives from Services' names could pass for settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      # After the drain come requests in progress, a call to Lemonway and the last spans.
      terminationGracePeriodSeconds: 70
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
              app.kubernetes.io/component: orchestrator
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
              app.kubernetes.io/component: orchestrator
      initContainers:
        - name: migrate
          image: ghcr.io/ledgerway/ledgerway:v0.1.0
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          args: [migrate, --wait=2m]
          env:
            - {name: DATABASE_URL, value: "postgres://ledgerway-db-rw:5432/ledgerway?sslmode=verify-full&sslrootcert=/etc/database/ca.crt"}
            - name: PGUSER
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-owner", key: username}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-owner", key: password}
            - name: LEDGERWAY_LEDGER_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-ledger", key: username}
            - name: LEDGERWAY_ORCHESTRATOR_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-orchestrator", key: username}
            - name: LEDGERWAY_P2P_WORKER_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-p2p-worker", key: username}
          volumeMounts:
            - {name: database-ca, mountPath: /etc/database}
      containers:
        - name: orchestrator
          image: ghcr.io/ledgerway/ledgerway:v0.1.0
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args: [orchestrator]
          env:
            - {name: DATABASE_URL, value: "postgres://ledgerway-db-rw:5432/ledgerway?sslmode=verify-full&sslrootcert=/etc/database/ca.crt"}
            - name: PGUSER
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-orchestrator", key: username}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-orchestrator", key: password}
            - name: LEDGERWAY_CARD_SECRET
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: card-secret, optional: true}
            - name: LEDGERWAY_JWT_SECRET
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: jwt-secret}
            - name: LEDGERWAY_LEMONWAY_WEBHOOK_TOKEN
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: lemonway-webhook-token, optional: true}
            - name: LEDGERWAY_OIDC_CLIENT_SECRET
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: oidc-client-secret, optional: true}
            - name: LEDGERWAY_PIN_KEY
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: pin-key}
            - name: LEDGERWAY_RISK_TOKEN
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: risk-token, optional: true}
            - name: LEDGERWAY_SERVICE_TOKEN
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: service-token}
            - name: LEDGERWAY_SMS_TOKEN
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: sms-token, optional: true}
            - name: LEDGERWAY_TOP_UP_SECRET
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: top-up-secret, optional: true}
            - {name: LEDGERWAY_DRAIN_DELAY, value: "10s"}
            - {name: LEDGERWAY_LEDGER_URL, value: "http://ledgerway-ledger:3002"}
            - {name: LEDGERWAY_P2P_WORKER_URL, value: "http://ledgerway-p2p-worker:3006"}
            - {name: LEDGERWAY_RULES, value: "/etc/ledgerway/rules.yaml"}
            - name: MEMORY_LIMIT_MIB
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: 1Mi}
            # A million bytes for each MiB is 95% of the limit. The rest is for memory that Go does not count.
            - {name: GOMEMLIMIT, value: "$(MEMORY_LIMIT_MIB)000000"}
          ports:
            - {name: http, containerPort: 3004}
            - {name: metrics, containerPort: 9004}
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
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 500m
              memory: 512Mi
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: rules, mountPath: /etc/ledgerway}
            - {name: database-ca, mountPath: /etc/database}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
        - name: rules
          downwardAPI:
            items:
              - path: rules.yaml
                fieldRef: {fieldPath: "metadata.annotations['ledgerway/rules']"}
        - name: database-ca
          secret:
            secretName: ledgerway-db-ca
            items: [{key: ca.crt, path: ca.crt}]
---
# Source: ledgerway/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledgerway-p2p-worker
  labels:
    app.kubernetes.io/name: ledgerway
    app.kubernetes.io/instance: "ledgerway"
    app.kubernetes.io/component: p2p-worker
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels:
      app.kubernetes.io/name: ledgerway
      app.kubernetes.io/instance: "ledgerway"
      app.kubernetes.io/component: p2p-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ledgerway
        app.kubernetes.io/instance: "ledgerway"
        app.kubernetes.io/component: p2p-worker
      annotations:
        kubectl.kubernetes.io/default-container: p2p-worker
        ledgerway/rules: ""
    spec:
      automountServiceAccountToken: false
      # The variables that Kubernetes derives from Services' names could pass for settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      # After the drain come requests in progress, a call to Lemonway and the last spans.
      terminationGracePeriodSeconds: 70
      topologySpreadConstraints:
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
              app.kubernetes.io/component: p2p-worker
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: ledgerway
              app.kubernetes.io/instance: "ledgerway"
              app.kubernetes.io/component: p2p-worker
      initContainers:
        - name: migrate
          image: ghcr.io/ledgerway/ledgerway:v0.1.0
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          args: [migrate, --wait=2m]
          env:
            - {name: DATABASE_URL, value: "postgres://ledgerway-db-rw:5432/ledgerway?sslmode=verify-full&sslrootcert=/etc/database/ca.crt"}
            - name: PGUSER
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-owner", key: username}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-owner", key: password}
            - name: LEDGERWAY_LEDGER_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-ledger", key: username}
            - name: LEDGERWAY_ORCHESTRATOR_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-orchestrator", key: username}
            - name: LEDGERWAY_P2P_WORKER_ROLE
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-p2p-worker", key: username}
          volumeMounts:
            - {name: database-ca, mountPath: /etc/database}
      containers:
        - name: p2p-worker
          image: ghcr.io/ledgerway/ledgerway:v0.1.0
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args: [p2p-worker]
          env:
            - {name: DATABASE_URL, value: "postgres://ledgerway-db-rw:5432/ledgerway?sslmode=verify-full&sslrootcert=/etc/database/ca.crt"}
            - name: PGUSER
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-p2p-worker", key: username}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: "ledgerway-db-p2p-worker", key: password}
            - name: LEDGERWAY_LEMONWAY_API_KEY
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: lemonway-api-key}
            - name: LEDGERWAY_SERVICE_TOKEN
              valueFrom:
                secretKeyRef: {name: "ledgerway", key: service-token}
            - {name: LEDGERWAY_DRAIN_DELAY, value: "10s"}
            - {name: LEDGERWAY_LEDGER_URL, value: "http://ledgerway-ledger:3002"}
            - {name: LEDGERWAY_LEMONWAY_TOKEN_URL, value: "https://lemonway.example/token"}
            - {name: LEDGERWAY_LEMONWAY_URL, value: "https://lemonway.example"}
            - {name: LEDGERWAY_RULES, value: "/etc/ledgerway/rules.yaml"}
            - name: MEMORY_LIMIT_MIB
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: 1Mi}
            # A million bytes for each MiB is 95% of the limit. The rest is for memory that Go does not count.
            - {name: GOMEMLIMIT, value: "$(MEMORY_LIMIT_MIB)000000"}
          ports:
            - {name: http, containerPort: 3006}
            - {name: metrics, containerPort: 9006}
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
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 250m
              memory: 256Mi
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: rules, mountPath: /etc/ledgerway}
            - {name: database-ca, mountPath: /etc/database}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
        - name: rules
          downwardAPI:
            items:
              - path: rules.yaml
                fieldRef: {fieldPath: "metadata.annotations['ledgerway/rules']"}
        - name: database-ca
          secret:
            secretName: ledgerway-db-ca
            items: [{key: ca.crt, path: ca.crt}]
