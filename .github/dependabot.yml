version: 2
updates:
  - package-ecosystem: gomod
    directories: [/e2e, /images, /loadtest, /migrations, /simulator, /services/*, /services/cmd/ledgerway]
    schedule: {interval: weekly}
    # The modules share one workspace, so they move together.
    groups:
      go:
        patterns: ["*"]
    ignore:
      - dependency-name: github.com/ledgerway/ledgerway/*
  - package-ecosystem: github-actions
    directories: [/, /.github/actions/setup]
    schedule: {interval: weekly}
    groups:
      actions:
        patterns: ["*"]
