# Someone else's PostgreSQL, with TLS, and with the roles' passwords at hand for roles.sql.
apiVersion: v1
kind: Service
metadata: {name: database}
spec:
  selector: {app.kubernetes.io/name: database}
  ports: [{port: 5432}]
---
apiVersion: v1
kind: Pod
metadata:
  name: database
  labels: {app.kubernetes.io/name: database}
spec:
  terminationGracePeriodSeconds: 1
  securityContext: {runAsNonRoot: true, runAsUser: 999, runAsGroup: 999, fsGroup: 999, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: database
      image: %s
      args: [postgres, -c, ssl=on, -c, ssl_cert_file=/tls/ca.crt, -c, ssl_key_file=/tls/tls.key]
      env:
        - {name: PGDATA, value: /data/pgdata}
        - {name: POSTGRES_PASSWORD, value: unused}
        - {name: OWNER_PASSWORD, valueFrom: {secretKeyRef: {name: ledgerway-db-owner, key: password}}}
        - {name: LEDGER_PASSWORD, valueFrom: {secretKeyRef: {name: ledgerway-db-ledger, key: password}}}
        - {name: ORCHESTRATOR_PASSWORD, valueFrom: {secretKeyRef: {name: ledgerway-db-orchestrator, key: password}}}
        - {name: P2P_WORKER_PASSWORD, valueFrom: {secretKeyRef: {name: ledgerway-db-p2p-worker, key: password}}}
      resources: {requests: {cpu: 100m}}
      readinessProbe:
        exec: {command: [pg_isready, --host=127.0.0.1]}
        periodSeconds: 1
        timeoutSeconds: 5
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: tls, mountPath: /tls}, {name: data, mountPath: /data}]
  volumes:
    - {name: tls, secret: {secretName: database-tls, defaultMode: 0640}}
    - {name: data, emptyDir: {}}
