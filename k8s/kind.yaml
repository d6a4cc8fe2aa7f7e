# kind create cluster --config k8s/kind.yaml
# From kind 0.24, its own network plug-in enforces NetworkPolicy.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
name: ledgerway
nodes:
  - role: control-plane
  - role: worker
  - role: worker
