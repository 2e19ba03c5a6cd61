name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # The script installs Debian's packages. The sandbox tests make namespaces, which a plain container forbids.
    container:
      image: node:20-bookworm
      options: --init --privileged
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # The container above has no micromamba, so .ci/run skips this there.
  other-nodes:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        node: ['18.15', '24']
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --no-audit --no-fund
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: node node_modules/jest/bin/jest.js --runInBand tests/renderer.test.ts

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2022]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - name: Keep the line endings of fixtures
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --no-audit --no-fund
      - name: The shell and the sandbox
        run: npx jest tests/shell/this-system.test.ts tests/renderer.test.ts
      - name: Checkpoints
        if: ${{ !cancelled() }}
        run: >-
          npx jest tests/undo/undo.test.ts tests/undo/restore.test.ts
          tests/undo/renamed-notes.test.ts tests/undo/renamed-folders.test.ts tests/undo/in-obsidian.test.ts
