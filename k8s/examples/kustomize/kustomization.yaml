# An overlay on k8s/base. Create the Secrets first, and name your own images, rules and Lemonway addresses.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]

images:
  - {name: ghcr.io/ledgerway/ledgerway, newName: registry.example.com/team/ledgerway, newTag: v0.1.0}

patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledgerway-p2p-worker}
      spec:
        template:
          spec:
            containers:
              - name: p2p-worker
                env:
                  - {name: LEDGERWAY_LEMONWAY_URL, value: "https://lemonway.example/mb/YOU/prod/directkitrest"}
                  - {name: LEDGERWAY_LEMONWAY_TOKEN_URL, value: "https://lemonway.example/oauth/api/v1/oauth/token"}
  # The rules file. Changing it rolls the orchestrator and the worker.
  - target: {kind: Deployment, name: ledgerway-(orchestrator|p2p-worker)}
    patch: |
      - op: add
        path: /spec/template/metadata/annotations/ledgerway~1rules
        value: |
          timeZone: Africa/Douala
