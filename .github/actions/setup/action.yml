name: Set up
description: Installs Go, and micromamba, with which .ci/tools fetches the other programs
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: 1.26.x
        cache-dependency-path: "**/go.sum"
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
