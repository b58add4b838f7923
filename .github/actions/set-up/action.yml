name: Set up
description: Installs Node, the dependencies and, on Linux, what the test servers need

inputs:
  node:
    description: The version of Node
    default: '24'

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: ${{ inputs.node }}
        cache: npm
    - if: runner.os == 'Linux'
      uses: actions/setup-java@v5
      with:
        distribution: temurin
        java-version: '21'
    - if: runner.os == 'Linux'
      uses: mamba-org/setup-micromamba@v2
    - run: npm ci
      shell: bash
      env:
        ONNXRUNTIME_NODE_INSTALL: skip
