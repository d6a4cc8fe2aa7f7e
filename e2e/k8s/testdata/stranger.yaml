apiVersion: v1
kind: Pod
metadata: {name: %s}
spec:
  restartPolicy: Never
  enableServiceLinks: false
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: stranger
      image: %s
      args: %s
      resources: {requests: {cpu: 50m}}
      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
