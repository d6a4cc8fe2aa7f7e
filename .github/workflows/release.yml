name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  publish:
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    env:
      VERSION: ${{ github.ref_name }}
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/setup
      - uses: azure/setup-helm@v4
        with:
          version: v4.2.0
      - name: Build the programs and the charts
        run: make release
      - name: Push the images and the charts
        run: |
          registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          make images REGISTRY="$registry" ARCHITECTURES='amd64 arm64'
          for chart in dist/release/*.tgz; do helm push "$chart" "oci://$registry/charts"; done
      - run: gh release create "$VERSION" dist/release/* --verify-tag --notes-file CHANGELOG.md
